"""Stands in for ros_gz_bridge: carries the topics of config/bridge.yaml, and the set_pose service."""

import json
import subprocess
import sys

import rclpy
import yaml
from geometry_msgs.msg import Point, Pose, Quaternion, Transform, TransformStamped, Twist, Vector3
from gz.msgs11.clock_pb2 import Clock as GzClock
from gz.msgs11.contacts_pb2 import Contacts as GzContacts
from gz.msgs11.laserscan_pb2 import LaserScan as GzLaserScan
from gz.msgs11.odometry_pb2 import Odometry as GzOdometry
from gz.msgs11.pose_v_pb2 import Pose_V
from gz.msgs11.twist_pb2 import Twist as GzTwist
from gz.transport14 import Node as GzNode
from nav_msgs.msg import Odometry
from rclpy.time import Time
from ros_gz_interfaces.msg import Contact, Contacts
from ros_gz_interfaces.srv import SetEntityPose
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from sweeper_common.assets import asset

# gz-transport's Python requests time out in a process that also subscribes, so a child makes them.
MOVER = """
import json, sys
from gz.msgs11.boolean_pb2 import Boolean
from gz.msgs11.pose_pb2 import Pose
from gz.transport14 import Node
node = Node()
for line in sys.stdin:
    answered, reply = node.request("/world/home/set_pose", Pose(**json.loads(line)), Pose, Boolean, 5000)
    print(int(answered and reply.data), flush=True)
"""


def stamp(time):
    return Time(seconds=time.sec, nanoseconds=time.nsec).to_msg()


def frame(message, key):
    return next((entry.value[0] for entry in message.header.data if entry.key == key), "")


def header(message):
    return Header(stamp=stamp(message.header.stamp), frame_id=frame(message, "frame_id"))


def fields(vector, names="xyz"):
    return {name: getattr(vector, name) for name in names}


def odometry(message):
    result = Odometry(header=header(message), child_frame_id=frame(message, "child_frame_id"))
    pose, twist = message.pose, message.twist
    result.pose.pose = Pose(
        position=Point(**fields(pose.position)), orientation=Quaternion(**fields(pose.orientation, "xyzw"))
    )
    result.twist.twist = Twist(linear=Vector3(**fields(twist.linear)), angular=Vector3(**fields(twist.angular)))
    return result


def transform(pose):
    motion = Transform(
        translation=Vector3(**fields(pose.position)), rotation=Quaternion(**fields(pose.orientation, "xyzw"))
    )
    return TransformStamped(header=header(pose), child_frame_id=frame(pose, "child_frame_id"), transform=motion)


def scan(message):
    return LaserScan(
        header=Header(stamp=stamp(message.header.stamp), frame_id=message.frame),
        angle_increment=message.angle_step,
        ranges=list(message.ranges),
        **fields(message, ["angle_min", "angle_max", "range_min", "range_max"]),
    )


TO_ROS = {
    ("gz.msgs.Clock", "rosgraph_msgs/msg/Clock"): (GzClock, Clock, lambda m: Clock(clock=stamp(m.sim))),
    ("gz.msgs.Odometry", "nav_msgs/msg/Odometry"): (GzOdometry, Odometry, odometry),
    ("gz.msgs.LaserScan", "sensor_msgs/msg/LaserScan"): (GzLaserScan, LaserScan, scan),
    ("gz.msgs.Pose_V", "tf2_msgs/msg/TFMessage"): (
        Pose_V,
        TFMessage,
        lambda m: TFMessage(transforms=[transform(pose) for pose in m.pose]),
    ),
    ("gz.msgs.Contacts", "ros_gz_interfaces/msg/Contacts"): (
        GzContacts,
        Contacts,
        lambda m: Contacts(header=header(m), contacts=[Contact() for _ in m.contact]),
    ),
}


def carry(entry, ros, gazebo):
    if entry["direction"] == "ROS_TO_GZ":
        wheels = gazebo.advertise(entry["gz_topic_name"], GzTwist)
        ros.create_subscription(
            Twist,
            entry["ros_topic_name"],
            lambda twist: wheels.publish(GzTwist(linear=fields(twist.linear), angular=fields(twist.angular))),
            10,
        )
    else:
        gz_type, ros_type, convert = TO_ROS[entry["gz_type_name"], entry["ros_type_name"]]
        publisher = ros.create_publisher(ros_type, entry["ros_topic_name"], 10)
        gazebo.subscribe(gz_type, entry["gz_topic_name"], lambda message: publisher.publish(convert(message)))


def main():
    rclpy.init()
    ros, gazebo = rclpy.create_node("bridge"), GzNode()
    for entry in yaml.safe_load(asset("config/bridge.yaml").read_text()):
        carry(entry, ros, gazebo)
    mover = subprocess.Popen([sys.executable, "-c", MOVER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def set_pose(request, response):
        pose = {"position": fields(request.pose.position), "orientation": fields(request.pose.orientation, "xyzw")}
        print(json.dumps({"name": request.entity.name, **pose}), file=mover.stdin, flush=True)
        response.success = mover.stdout.readline().strip() == "1"
        return response

    ros.create_service(SetEntityPose, "set_pose", set_pose)
    rclpy.spin(ros)


if __name__ == "__main__":
    main()
