<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.ulmus</groupId>
    <artifactId>ulmus</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>plugin-cpu-simd</artifactId>
  <description>Blocked, threaded kernels on the Vector API.</description>

  <properties>
    <java.module>org.ulmus.simd</java.module>
    <!-- Passed to javadoc. -->
    <additionalJOption>--add-modules=jdk.incubator.vector</additionalJOption>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.ulmus</groupId>
      <artifactId>framework-api</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>--add-modules=jdk.incubator.vector</arg>
                <arg>-Xlint:-incubating</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <argLine>--add-modules jdk.incubator.vector</argLine>
            </configuration>
          </execution>
          <execution>
            <id>avx2</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>--add-modules jdk.incubator.vector -XX:+IgnoreUnrecognizedVMOptions -XX:UseAVX=2 -DmaxVectorBits=256</argLine>
              <reportNameSuffix>avx2</reportNameSuffix>
            </configuration>
          </execution>
          <execution>
            <id>no-incubator</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>-Dkernels=plain</argLine>
              <reportNameSuffix>plain</reportNameSuffix>
            </configuration>
          </execution>
        </executions>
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
      </dependencies>
    </profile>
  </profiles>
</project>
