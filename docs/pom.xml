<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.loopbridge</groupId>
    <artifactId>loopbridge-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>loopbridge-docs</artifactId>
  <packaging>pom</packaging>
  <name>Loopbridge docs</name>
  <description>The parent of the examples and benchmarks, none of which is published.</description>

  <modules>
    <module>tour</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.source.skip>true</maven.source.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <inherited>false</inherited>
        <configuration>
          <java>
            <includes>
              <include>tutorial/src/**/*.java</include>
            </includes>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Choosing another profile of this file leaves these modules out of the build. -->
    <profile>
      <id>everything</id>
      <activation>
        <activeByDefault>true</activeByDefault>
      </activation>
      <modules>
        <module>example-service</module>
        <module>samples</module>
      </modules>
    </profile>
    <profile>
      <id>tour</id>
    </profile>
    <profile>
      <id>benchmarks</id>
      <modules>
        <module>example-service</module>
        <module>benchmarks</module>
      </modules>
    </profile>
  </profiles>
</project>
