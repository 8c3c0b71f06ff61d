#!/bin/sh
setmqaut -m QM1 -t qmgr -g payments -g support +connect +inq
setmqaut -m QM1 -t qmgr -g batch +allmqi
setmqaut -m QM1 -t queue -n 'PAY.**' -g payments +put +get +inq
setmqaut -m QM1 -t queue -n PAY.AUDIT -g payments -all +put +browse +inq
setmqaut -m QM1 -t queue -n PAY.IN -g batch +put
# authz: ignore public-grant every health check reads the depth of this queue
setmqaut -m QM1 -t queue -n STATUS -g nobody +inq
