<?xml version="1.0"?>
<package format="3">
  <name>continual_sweeper</name>
  <version>0.1.0</version>
  <description>Patrol where things happen, and find the way by bumper alone.</description>
  <maintainer email="maintainers@example.org">Continual Sweeper maintainers</maintainer>
  <license>Apache-2.0</license>
  <exec_depend>rclpy</exec_depend>
  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
