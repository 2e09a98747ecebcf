#import "Person.h"

@implementation Person
+ (void)load {
}
+ (void)initialize {
}
+ (Class)class {
  return self;
}
- (void)life {
}
@end
