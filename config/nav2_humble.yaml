# What Humble's Nav2 spells differently from nav2.yaml.

planner_server:
  ros__parameters:
    GridBased:
      plugin: nav2_navfn_planner/NavfnPlanner

controller_server:
  ros__parameters:
    progress_checker_plugin: progress_checker

behavior_server:
  ros__parameters:
    spin:
      plugin: nav2_behaviors/Spin
    backup:
      plugin: nav2_behaviors/BackUp
    wait:
      plugin: nav2_behaviors/Wait
