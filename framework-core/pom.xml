<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.ulmus</groupId>
    <artifactId>ulmus</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>framework-core</artifactId>
  <description>Discovery, problems, the fit pipeline, models and files.</description>

  <properties>
    <java.module>org.ulmus.core</java.module>
    <!-- Packages that the module does not export are internal, and get no Javadoc. -->
    <excludePackageNames>org.ulmus.adaptivity:org.ulmus.analysis:org.ulmus.assembly:org.ulmus.context:org.ulmus.discovery.*:org.ulmus.features.*:org.ulmus.forms:org.ulmus.geometry.*:org.ulmus.instrumentation:org.ulmus.io:org.ulmus.mesh:org.ulmus.model.*:org.ulmus.network:org.ulmus.numerics:org.ulmus.reference:org.ulmus.solvers.*:org.ulmus.space:org.ulmus.timestepping:org.ulmus.train.*</excludePackageNames>
    <argLine>--add-modules jdk.incubator.vector</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.ulmus</groupId>
      <artifactId>framework-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-math3</artifactId>
      <version>${commons-math.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-configuration2</artifactId>
      <version>2.15.1</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-csv</artifactId>
      <version>1.14.1</version>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
      <version>2.7</version>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>3.3.1</version>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
    <testResources>
      <testResource>
        <directory>src/test/resources</directory>
      </testResource>
      <testResource>
        <directory>../plugin-activations/src/main/resources</directory>
      </testResource>
      <testResource>
        <directory>../plugin-cpu-simd/src/main/resources</directory>
      </testResource>
      <testResource>
        <directory>../plugin-tableaux/src/main/resources</directory>
      </testResource>
    </testResources>
    <plugins>
      <plugin>
        <!--
          The solver tests need a fast backend and tableaux. Those plugins test themselves against
          the core, so a dependency on them would be a cycle: their sources are compiled here instead.
        -->
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/../benchmarks</root>
                <root>${project.basedir}/../plugin-activations/src/main/java</root>
                <root>${project.basedir}/../plugin-cpu-simd/src/main/java</root>
                <root>${project.basedir}/../plugin-tableaux/src/main/java</root>
              </compileSourceRoots>
              <testIncludes>
                <include>org/**/*.java</include>
                <include>Hostile*.java</include>
                <include>Intervals.java</include>
                <include>Manufactured.java</include>
                <include>OdeReference.java</include>
                <include>PulseTrain.java</include>
              </testIncludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- The descriptor below cannot be added to a JAR that has it from the last build. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <!--
          An automatic module cannot require its libraries, so a modular host would have to name
          them. The descriptor goes into the finished JAR because javac warns of the automatic
          modules that it requires, and warnings are errors here. ArtifactsIT checks it.
        -->
        <groupId>org.moditect</groupId>
        <artifactId>moditect-maven-plugin</artifactId>
        <version>1.3.0.Final</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>add-module-info</goal>
            </goals>
            <configuration>
              <overwriteExistingFiles>true</overwriteExistingFiles>
              <module>
                <moduleInfoSource>
                  module org.ulmus.core {
                    requires transitive org.ulmus.api;
                    requires tools.jackson.core;
                    requires commons.math3;
                    requires org.apache.commons.configuration2;
                    requires org.apache.commons.csv;
                    requires org.yaml.snakeyaml;

                    exports org.ulmus;
                    exports org.ulmus.discovery;
                    exports org.ulmus.features;
                    exports org.ulmus.files;
                    exports org.ulmus.fit;
                    exports org.ulmus.geometry;
                    exports org.ulmus.model;
                    exports org.ulmus.problem;
                    exports org.ulmus.solvers;
                    exports org.ulmus.train;
                    exports org.ulmus.discovery.registry to org.ulmus.testkit;
                    exports org.ulmus.features.builtin to org.ulmus.testkit;
                    exports org.ulmus.numerics to org.ulmus.testkit;
                    exports org.ulmus.reference to org.ulmus.testkit;
                    exports org.ulmus.solvers.dense to org.ulmus.testkit;

                    uses org.ulmus.spi.Activation;
                    uses org.ulmus.spi.ButcherTableau;
                    uses org.ulmus.spi.ComputeBackend;
                    uses org.ulmus.spi.FeatureMap;
                    uses org.ulmus.spi.Solver;

                    provides org.ulmus.spi.Activation with
                        org.ulmus.features.builtin.Tanh,
                        org.ulmus.features.builtin.Sine;
                    provides org.ulmus.spi.ComputeBackend with
                        org.ulmus.reference.ReferenceBackend;
                    provides org.ulmus.spi.FeatureMap with
                        org.ulmus.features.builtin.RandomFeatures,
                        org.ulmus.features.builtin.FourierFeatures,
                        org.ulmus.features.builtin.SobolFeatures;
                    provides org.ulmus.spi.Solver with
                        org.ulmus.solvers.dense.QrSolver,
                        org.ulmus.solvers.dense.RidgeSolver,
                        org.ulmus.solvers.dense.RankRevealingSolver,
                        org.ulmus.solvers.dense.BayesianSolver,
                        org.ulmus.solvers.dense.TikhonovSolver;
                  }
                </moduleInfoSource>
              </module>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
