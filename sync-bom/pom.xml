<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- The root's parent, and not its child: a host that imports it must get no versions but those of Driftless. -->
  <groupId>dev.driftless</groupId>
  <artifactId>sync-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>Matching versions of all modules of Driftless</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.driftless</groupId>
        <artifactId>sync-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.driftless</groupId>
        <artifactId>sync-jdbc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.driftless</groupId>
        <artifactId>sync-cdc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.driftless</groupId>
        <artifactId>sync-hashing</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.driftless</groupId>
        <artifactId>sync-transport</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.driftless</groupId>
        <artifactId>sync-replication</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.driftless</groupId>
        <artifactId>sync-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.driftless</groupId>
        <artifactId>sync-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
