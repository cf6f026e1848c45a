<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.loopbridge</groupId>
    <artifactId>loopbridge-tests</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>integrations</artifactId>
  <name>Loopbridge integration checks</name>
  <description>Runs the bridges on real servers, and under the agents that people run them with.</description>

  <properties>
    <!-- Each JVM that these tests start is short-lived. reactor-netty leaves temporary directories. -->
    <argLine>-XX:TieredStopAtLevel=1 -Dio.netty.leakDetection.level=paranoid "-Djava.io.tmpdir=${project.build.directory}"</argLine>
    <reactor-netty.version>1.4.0</reactor-netty.version>
    <spring-boot.version>4.2.0</spring-boot.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.netty</groupId>
        <artifactId>netty-bom</artifactId>
        <version>${netty.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.springframework</groupId>
        <artifactId>spring-framework-bom</artifactId>
        <version>${spring.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-autoconfigure</artifactId>
        <version>${spring-boot.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>dev.loopbridge</groupId>
      <artifactId>adapter-reactor</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.loopbridge</groupId>
      <artifactId>adapter-rxjava</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.loopbridge</groupId>
      <artifactId>adapter-core</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.loopbridge</groupId>
      <artifactId>adapter-spring</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.projectreactor.netty</groupId>
      <artifactId>reactor-netty-http</artifactId>
      <version>${reactor-netty.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-webflux</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-test</artifactId>
      <version>${spring-boot.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.vertx</groupId>
      <artifactId>vertx-core</artifactId>
      <version>${vertx.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-api</artifactId>
      <version>1.68.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>context-propagation</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Only for -javaagent in a forked JVM. -->
    <dependency>
      <groupId>io.opentelemetry.javaagent</groupId>
      <artifactId>opentelemetry-javaagent</artifactId>
      <version>2.34.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.projectreactor.tools</groupId>
      <artifactId>blockhound</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <!-- Vert.x's classes carry the annotations of its code generator, which is absent. -->
            <arg>-Xlint:-classfile</arg>
          </compilerArgs>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- -Dnetty41 runs the tests of buffers on the libraries of Spring Boot 3.5. -->
    <profile>
      <id>netty41</id>
      <activation>
        <property>
          <name>netty41</name>
        </property>
      </activation>
      <properties>
        <netty.version>4.1.135.Final</netty.version>
        <reactor.version>3.7.19</reactor.version>
        <reactor-netty.version>1.2.18</reactor-netty.version>
        <spring.version>6.2.19</spring.version>
        <spring-boot.version>3.5.16</spring-boot.version>
        <!-- Vert.x brings this part of Netty 4.2, whose classes Netty 4.1 has in another jar. -->
        <maven.test.dependency.excludes>io.netty:netty-codec-base</maven.test.dependency.excludes>
      </properties>
    </profile>
    <!-- Fetches the Reactor that OldReactorCheck runs on. -->
    <profile>
      <id>old-reactor</id>
      <activation>
        <property>
          <name>old.reactor</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <version>3.11.0</version>
            <executions>
              <execution>
                <phase>generate-test-resources</phase>
                <goals>
                  <goal>copy</goal>
                </goals>
                <configuration>
                  <artifactItems>
                    <artifactItem>
                      <groupId>io.projectreactor</groupId>
                      <artifactId>reactor-core</artifactId>
                      <version>${old.reactor}</version>
                    </artifactItem>
                  </artifactItems>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <systemPropertyVariables>
                <old.reactor.jar>${project.build.directory}/dependency/reactor-core-${old.reactor}.jar</old.reactor.jar>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
