setmqaut -m QM1 -t queue -n A -g nobody +put && \
  setmqaut -m QM1 -t queue -n B -g nobody +put
setmqaut -m QM1 -t queue -n C -g $GROUP +put; setmqaut -m QM1 -t queue -n D \
  -g apps +get
