cmake_minimum_required(VERSION 3.20)
project(People OBJC)
add_executable(MyApp App/main.m App/Student.m App/Person.m App/Person+Eat.m App/Person+Sport.m)
target_link_libraries(MyApp objc)
