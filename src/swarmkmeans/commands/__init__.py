"""What the cluster, predict and compare commands do, callable from Python."""
