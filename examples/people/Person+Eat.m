#import "Person.h"

@implementation Person (Eat)
- (void)life {
}
+ (void)initialize {
}
@end
