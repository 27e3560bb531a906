# A robot whose detector is a forward camera. Try it with `sweeper simulate --params config/camera.yaml`.
sweeper_node:
  ros__parameters:
    field_of_view: 1.2  # rad
    sensor_range: 3.0   # m
