<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.ulmus</groupId>
    <artifactId>ulmus</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>plugin-cuda</artifactId>
  <description>A backend for NVIDIA GPUs, on JCuda, JCublas and JCusolver.</description>

  <properties>
    <java.module>org.ulmus.cuda</java.module>
    <jcuda.version>12.6.0</jcuda.version>
    <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.ulmus</groupId>
      <artifactId>framework-api</artifactId>
    </dependency>
    <!-- The JCuda POMs select native classifiers with properties that are undefined here. -->
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcuda</artifactId>
      <version>${jcuda.version}</version>
      <exclusions>
        <exclusion>
          <groupId>org.jcuda</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcuda-natives</artifactId>
      <version>${jcuda.version}</version>
      <classifier>linux-x86_64</classifier>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcublas</artifactId>
      <version>${jcuda.version}</version>
      <exclusions>
        <exclusion>
          <groupId>org.jcuda</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcublas-natives</artifactId>
      <version>${jcuda.version}</version>
      <classifier>linux-x86_64</classifier>
      <scope>runtime</scope>
    </dependency>
    <!-- Its classes for 12.x are not published; these load the newer natives. -->
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcusolver</artifactId>
      <version>11.7.0</version>
      <exclusions>
        <exclusion>
          <groupId>org.jcuda</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcusolver-natives</artifactId>
      <version>${jcuda.version}</version>
      <classifier>linux-x86_64</classifier>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <environmentVariables>
            <!-- Without a GPU, the tests build mock CUDA libraries in this directory. -->
            <LD_LIBRARY_PATH>${project.build.testOutputDirectory}/stand-in:${env.LD_LIBRARY_PATH}</LD_LIBRARY_PATH>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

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
        <dependency>
          <groupId>org.ulmus</groupId>
          <artifactId>plugin-tableaux</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
