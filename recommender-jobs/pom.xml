<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.odpskit</groupId>
    <artifactId>odps-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>recommender-jobs</artifactId>
  <description>Friend, product and shop-keyword recommenders as MaxCompute MapReduce jobs.</description>

  <properties>
    <maven.compiler.release>8</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.aliyun.odps</groupId>
      <artifactId>odps-sdk-core</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.aliyun.odps</groupId>
      <artifactId>odps-sdk-mapred</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.odpskit</groupId>
      <artifactId>odps-engine</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
