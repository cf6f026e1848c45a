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

  <artifactId>loopbridge-tests</artifactId>
  <packaging>pom</packaging>
  <name>Loopbridge tests</name>
  <description>The parent of the tests that need several modules or outside servers.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.source.skip>true</maven.source.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <build>
    <resources>
      <!-- Copies nothing, but creates target/classes. The compiler warns if that is missing. -->
      <resource>
        <directory>src/test</directory>
        <excludes>
          <exclude>**</exclude>
        </excludes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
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
        <module>integrations</module>
        <module>transactions</module>
        <module>vertx</module>
        <module>packaging</module>
      </modules>
    </profile>
    <profile>
      <id>tour</id>
    </profile>
    <profile>
      <id>benchmarks</id>
    </profile>
  </profiles>
</project>
