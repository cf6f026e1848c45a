<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>example</groupId>
    <artifactId>consumer</artifactId>
    <version>1</version>
  </parent>

  <artifactId>check-reactor-alone</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.loopbridge</groupId>
      <artifactId>adapter-reactor</artifactId>
      <version>@project.version@</version>
    </dependency>
    <dependency>
      <groupId>dev.loopbridge</groupId>
      <artifactId>adapter-test</artifactId>
      <version>@project.version@</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>@junit6.version@</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
