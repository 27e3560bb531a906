"""The test's own ROS node, in a domain of its own, with the real nodes as its child processes.

Nothing runs in the background: callbacks fire only inside `spin` and `spin_until`.
"""

import contextlib
import itertools
import os
import sys
import tempfile
from pathlib import Path

import rclpy
import yaml
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.parameter import Parameter

from support.processes import PATIENCE, Process, wait_for

# A killed node stays discoverable for a while, so each probe moves on to another domain.
_domains = itertools.count(os.getpid())


class Probe(Node):
    """Use it as a context manager; leaving it ends every process that it started."""

    def __init__(self, namespace=""):
        self.domain = 50 + next(_domains) % 50
        context = rclpy.Context()
        context.init(args=[], domain_id=self.domain)
        super().__init__("probe", namespace=namespace, context=context, start_parameter_services=False)
        self._spinner = SingleThreadedExecutor(context=context)
        self._spinner.add_node(self)
        self._cleanup = contextlib.ExitStack()
        folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)  # a hosted node may still be saving
        self.folder = Path(self._cleanup.enter_context(folder))
        self._senders = {}
        self._files = itertools.count()

    def start(self, *command, env=None):
        """Run a command in this probe's domain, with ROS_HOME in a temporary folder."""
        env = {"ROS_DOMAIN_ID": str(self.domain), "ROS_HOME": str(self.folder), **(env or {})}
        return self._cleanup.enter_context(Process(*command, env=env))

    def start_node(self, module, parameters=None, *ros_args, env=None):
        """Run `python -m module` in this probe's namespace. `parameters` is a dict or a file."""
        return self.start(sys.executable, "-m", module, *self._command_line(parameters), *ros_args, env=env)

    def host_node(self, make_node, parameters):
        """Run a node in this very process, whenever the probe spins. A message then costs no change of process."""
        rclpy.init(args=self._command_line(parameters), domain_id=self.domain)
        self._cleanup.callback(rclpy.shutdown)
        node = make_node()
        self._cleanup.callback(node.destroy_node)
        self._spinner.add_node(node)
        self._cleanup.callback(self._spinner.remove_node, node)

    def _command_line(self, parameters):
        if not isinstance(parameters, Path):
            text = yaml.safe_dump({"/**": {"ros__parameters": parameters or {"use_sim_time": False}}})
            parameters = self.folder / f"parameters{next(self._files)}.yaml"
            parameters.write_text(text)
        return ["--ros-args", "-r", f"__ns:={self.get_namespace()}", "--params-file", str(parameters)]

    def spin(self, timeout=0.02):
        """Run one callback, waiting up to `timeout` seconds for it."""
        self._spinner.spin_once(timeout_sec=timeout)

    def spin_until(self, condition, what, timeout=PATIENCE):
        return wait_for(condition, what, timeout, pause=self.spin)

    def record(self, message_type, topic, qos=100):
        """A list that grows with each message on `topic`."""
        messages = []
        self.create_subscription(message_type, topic, messages.append, qos)
        return messages

    def publisher(self, message_type, topic, qos=100):
        """The publisher for `topic`, made on first use."""
        if topic not in self._senders:
            self._senders[topic] = self.create_publisher(message_type, topic, qos)
        return self._senders[topic]

    def publish(self, topic, message, qos=100):
        self.publisher(type(message), topic, qos).publish(message)

    def await_subscriber(self, message_type, topic, qos=100):
        publisher = self.publisher(message_type, topic, qos)
        self.spin_until(publisher.get_subscription_count, f"a subscriber to {topic}")

    def call(self, service_type, name, **request):
        client = self.create_client(service_type, name)
        self.spin_until(client.service_is_ready, f"the service {name}")
        future = client.call_async(service_type.Request(**request))
        self.spin_until(future.done, f"an answer from {name}")
        self.destroy_client(client)
        return future.result()

    def set_parameter(self, node_name, name, value):
        """As `ros2 param set` does. The result has `successful` and `reason`."""
        change = Parameter(name, value=value).to_parameter_msg()
        return self.call(SetParameters, f"{node_name}/set_parameters", parameters=[change]).results[0]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._cleanup.close()
        self._spinner.shutdown()
        self.destroy_node()
        self.context.shutdown()
