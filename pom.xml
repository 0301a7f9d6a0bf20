<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>org.ulmus</groupId>
  <artifactId>ulmus</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <name>Ulmus</name>
  <description>Solves differential equations without a mesh, to a tolerance.</description>

  <modules>
    <module>framework-api</module>
    <module>framework-core</module>
    <module>framework-testkit</module>
    <module>plugin-activations</module>
    <module>plugin-cpu-simd</module>
    <module>plugin-cuda</module>
    <module>plugin-tableaux</module>
    <module>distribution</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!--
      A single character disables Maven's default of a fixed timestamp. bin/ulmus and the JVM detect
      a stale class archive by the JARs' modification times, so these must change with each build.
    -->
    <project.build.outputTimestamp>-</project.build.outputTimestamp>
    <maven.compiler.release>25</maven.compiler.release>
    <!-- InvalidBlockTag rejects the standard tag @hidden on a method. Doclint checks tags instead. -->
    <errorprone>-Xplugin:ErrorProne -Xep:InvalidBlockTag:OFF</errorprone>
    <nullaway>-Xep:NullAway:ERROR -XepOpt:NullAway:OnlyNullMarked=true -Xep:RequireExplicitNullMarking:ERROR</nullaway>
    <java.module>org.ulmus.parent</java.module>
    <!-- Most modules' tests are too short to amortize C2 compilation. -->
    <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
    <assertj.version>3.27.7</assertj.version>
    <commons-math.version>3.6.1</commons-math.version>
    <errorprone.version>2.54.0</errorprone.version>
    <junit.version>6.1.3</junit.version>
  </properties>

  <!--
    This POM is also the BOM that hosts import. It manages our own artifacts and no others, so that
    importing it changes none of a host's versions.
  -->
  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.ulmus</groupId>
        <artifactId>framework-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.ulmus</groupId>
        <artifactId>framework-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.ulmus</groupId>
        <artifactId>framework-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.ulmus</groupId>
        <artifactId>plugin-activations</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.ulmus</groupId>
        <artifactId>plugin-cpu-simd</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.ulmus</groupId>
        <artifactId>plugin-cuda</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.ulmus</groupId>
        <artifactId>plugin-tableaux</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.7.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
          <configuration>
            <archive>
              <!-- Stored, not deflated: classes load faster from a cold start. -->
              <compress>false</compress>
              <manifestEntries>
                <Automatic-Module-Name>${java.module}</Automatic-Module-Name>
              </manifestEntries>
            </archive>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
          <configuration>
            <showWarnings>true</showWarnings>
            <failOnWarning>true</failOnWarning>
            <compilerArgs>
              <arg>-Xlint:all,-processing,-classfile</arg>
              <!-- Bootstrapping an invokedynamic for each concatenation slows a cold start. -->
              <arg>-XDstringConcat=inline</arg>
              <arg>-XDcompilePolicy=simple</arg>
              <arg>--should-stop=ifError=FLOW</arg>
              <arg>${errorprone} ${nullaway}</arg>
            </compilerArgs>
            <annotationProcessorPaths>
              <path>
                <groupId>com.google.errorprone</groupId>
                <artifactId>error_prone_core</artifactId>
                <version>${errorprone.version}</version>
              </path>
              <path>
                <groupId>com.uber.nullaway</groupId>
                <artifactId>nullaway</artifactId>
                <version>0.14.4</version>
              </path>
            </annotationProcessorPaths>
          </configuration>
          <executions>
            <execution>
              <id>default-testCompile</id>
              <configuration>
                <compilerArgs>
                  <arg>-Xlint:all,-processing,-classfile,-incubating</arg>
                  <arg>--add-modules=jdk.incubator.vector</arg>
                  <arg>-XDcompilePolicy=simple</arg>
                  <arg>--should-stop=ifError=FLOW</arg>
                  <arg>${errorprone} -Xep:NullAway:OFF -Xep:RequireExplicitNullMarking:OFF -XepExcludedPaths:.*/plugin-[^/]*/src/main/.*</arg>
                </compilerArgs>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <version>3.8.0</version>
        <executions>
          <execution>
            <id>require-toolchain</id>
            <goals>
              <goal>enforce</goal>
            </goals>
            <configuration>
              <rules>
                <requireJavaVersion>
                  <version>[25,)</version>
                  <message>Building Ulmus needs JDK 25 or later, but Maven runs on Java ${java.version}. Set JAVA_HOME to a newer JDK.</message>
                </requireJavaVersion>
                <requireMavenVersion>
                  <version>[3.10,)</version>
                  <message>Building Ulmus needs Maven 3.10 or later, but this is Maven ${maven.version}. Put a newer mvn on PATH.</message>
                </requireMavenVersion>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.12.0</version>
        <configuration>
          <java>
            <includes>
              <include>src/**/*.java</include>
              <include>examples/**/*.java</include>
              <include>benchmarks/**/*.java</include>
            </includes>
            <googleJavaFormat>
              <version>2.0.0</version>
              <reflowLongStrings>true</reflowLongStrings>
            </googleJavaFormat>
            <removeUnusedImports/>
          </java>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>check</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!--
        Test dependencies, and artifacts that are published but not needed at run time. Every module
        declares its test dependencies in this profile, because Maven resolves and builds them even
        with maven.test.skip=true.
      -->
      <id>complete</id>
      <activation>
        <property>
          <name>maven.test.skip</name>
          <value>!true</value>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.junit.jupiter</groupId>
          <artifactId>junit-jupiter</artifactId>
          <version>${junit.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.assertj</groupId>
          <artifactId>assertj-core</artifactId>
          <version>${assertj.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.5.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.12.0</version>
            <configuration>
              <legacyMode>true</legacyMode>
              <detectOfflineLinks>false</detectOfflineLinks>
              <doclint>all,-missing</doclint>
              <quiet>true</quiet>
              <use>false</use>
              <!-- Each run is too short to amortize C2 compilation. -->
              <additionalJOptions>
                <option>-J-XX:TieredStopAtLevel=1</option>
                <option>-J-XX:+UseSerialGC</option>
              </additionalJOptions>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!--
        The build that ./ulmus runs, with maven.test.skip=true: no linters. It has a separate build
        directory, so that other builds never treat its unchecked classes as up to date.
      -->
      <id>launcher</id>
      <build>
        <directory>${project.basedir}/target/launcher</directory>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>false</failOnWarning>
              <compilerArgs combine.self="override">
                <arg>-XDstringConcat=inline</arg>
              </compilerArgs>
              <annotationProcessorPaths combine.self="override"/>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
