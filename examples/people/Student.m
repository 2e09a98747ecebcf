#import "Person.h"

@implementation Student
+ (void)load {
}
@end
