#pragma once
#import <Foundation/Foundation.h>

@interface UIView : NSObject
@property(getter=isOpaque) BOOL opaque;
- (void)layoutSubviews;
@end

@interface UILabel : UIView
@end

@interface UIViewController : NSObject
- (void)viewDidLoad;
@end
