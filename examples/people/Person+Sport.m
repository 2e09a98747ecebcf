#import "Person.h"

@implementation Person (Sport)
- (void)life {
}
@end
