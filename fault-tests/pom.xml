<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.driftless</groupId>
    <artifactId>driftless</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>fault-tests</artifactId>
  <description>Pipelines under crashes, bad links, locks, full disks and wrong clocks</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <jar.skipIfEmpty>true</jar.skipIfEmpty>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.driftless</groupId>
      <artifactId>sync-cdc</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.driftless</groupId>
      <artifactId>sync-hashing</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.driftless</groupId>
      <artifactId>sync-transport</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.driftless</groupId>
      <artifactId>sync-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.mariadb.jdbc</groupId>
      <artifactId>mariadb-java-client</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
