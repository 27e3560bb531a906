"""Floor plans, and the Gazebo worlds that are made from them."""
