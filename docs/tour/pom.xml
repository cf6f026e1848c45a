<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.loopbridge</groupId>
    <artifactId>loopbridge-docs</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>tour</artifactId>
  <name>Loopbridge tour</name>
  <description>A short program that shows the library at work: mvn -q -Ptour.</description>

  <dependencies>
    <dependency>
      <groupId>dev.loopbridge</groupId>
      <artifactId>adapter-reactor</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loopbridge</groupId>
      <artifactId>adapter-rxjava</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loopbridge</groupId>
      <artifactId>adapter-test</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loopbridge</groupId>
      <artifactId>adapter-lint</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>dev.loopbridge</groupId>
              <artifactId>adapter-lint</artifactId>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>tour</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>process-classes</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <arguments>
                    <argument>--class-path</argument>
                    <classpath/>
                    <argument>dev.loopbridge.tour.Tour</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
