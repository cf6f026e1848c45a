<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- The parent of the consumers. It inherits nothing from the library's build. -->
  <groupId>example</groupId>
  <artifactId>consumer</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.loopbridge</groupId>
      <artifactId>adapter-lint</artifactId>
      <version>@project.version@</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>@resources-plugin.version@</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>@compiler-plugin.version@</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>@surefire-plugin.version@</version>
        <configuration>
          <failIfNoTests>true</failIfNoTests>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>@exec-plugin.version@</version>
        <configuration>
          <executable>${java.home}/bin/java</executable>
        </configuration>
        <executions>
          <execution>
            <id>class-path</id>
            <configuration>
              <arguments>
                <argument>--class-path</argument>
                <classpath/>
                <argument>example.Main</argument>
              </arguments>
            </configuration>
          </execution>
          <execution>
            <id>module-path</id>
            <configuration>
              <arguments>
                <argument>--module-path</argument>
                <modulepath/>
                <argument>--module</argument>
                <argument>example/example.Main</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
