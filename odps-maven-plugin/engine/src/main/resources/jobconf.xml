<?xml version="1.0" encoding="UTF-8"?>
<!-- The cluster's task classes refuse to start without a file of this name. HostedTask gives them the real conf. -->
<configuration/>
