#pragma once
#include <dispatch/dispatch.h>
#include <objc/objc.h>

typedef long NSInteger;
typedef unsigned long NSUInteger;
@class NSString;

@protocol NSObject
@property(readonly) NSString *description;
- (BOOL)isEqual:(id)other;
- (Class)class;
@optional
@property(readonly) NSString *debugDescription;
@end

@protocol NSCopying
- (id)copyWithZone:(void *)zone;
@end

__attribute__((objc_root_class))
@interface NSObject <NSObject> {
  Class isa;
}
+ (void)load;
+ (void)initialize;
+ (instancetype)alloc;
+ (instancetype)new;
+ (Class)class;
+ (instancetype)self;
- (instancetype)init;
- (void)dealloc;
@end

@interface NSObject (NSKeyValueCoding)
- (id)valueForKey:(NSString *)key;
@end

@interface NSObject (NSParserDelegate)
- (void)parserDidFinish:(id)parser;
@end

@interface NSString : NSObject <NSCopying>
@property(readonly) NSUInteger length;
@end

@interface NSString (NSStringSearching)
- (BOOL)hasPrefix:(NSString *)prefix;
@end

@interface NSArray<ObjectType> : NSObject
@property(readonly) ObjectType lastObject;
+ (instancetype)array;
@end

@interface NSMutableArray<ObjectType> : NSArray <ObjectType>
- (void)addObject:(ObjectType)object;
@end

@interface NSNotificationCenter : NSObject
@property(class, readonly) NSNotificationCenter *defaultCenter;
- (void)addObserver:(id)observer selector:(SEL)selector name:(NSString *)name object:(id)object;
@end

SDK_EXTERN Class NSClassFromString(NSString *);
