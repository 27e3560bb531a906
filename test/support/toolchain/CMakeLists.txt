# Builds the interface package NAME from the declarations beside this file.
cmake_minimum_required(VERSION 3.20)
project(${NAME} C CXX)

set(uses builtin_interfaces std_msgs geometry_msgs)
foreach(package ament_cmake rosidl_default_generators ${uses})
  find_package(${package} REQUIRED)
endforeach()

# Python needs only the C type support.
list(FILTER AMENT_EXTENSIONS_rosidl_generate_idl_interfaces EXCLUDE REGEX "^rosidl_[a-z_]*_cpp:")

file(GLOB declarations RELATIVE ${CMAKE_SOURCE_DIR} msg/*.msg srv/*.srv action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${declarations} DEPENDENCIES ${uses})
ament_package()
