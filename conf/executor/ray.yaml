name: ray
address: null  # null: start Ray on this machine. Otherwise a cluster's HOST:PORT, or auto.
workers: null  # null: one per core of the machine or cluster.
