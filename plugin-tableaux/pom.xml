<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.ulmus</groupId>
    <artifactId>ulmus</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>plugin-tableaux</artifactId>
  <description>The Gauss, Radau IIA and Lobatto IIIA methods, and collocation at any nodes.</description>

  <properties>
    <java.module>org.ulmus.tableaux</java.module>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.ulmus</groupId>
      <artifactId>framework-api</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>complete</id>
      <activation>
        <property>
          <name>maven.test.skip</name>
          <value>!true</value>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.ulmus</groupId>
          <artifactId>framework-testkit</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
