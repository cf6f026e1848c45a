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

  <artifactId>packaging</artifactId>
  <name>Loopbridge packaging checks</name>
  <description>Checks the package order and the Javadoc, and runs projects that use the jars.</description>

  <properties>
    <junit6.version>6.1.3</junit6.version>
  </properties>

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
      <artifactId>adapter-lint</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loopbridge</groupId>
      <artifactId>adapter-test</artifactId>
    </dependency>

    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <!-- The adapters' optional dependencies, without which doclint cannot read their sources. -->
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>context-propagation</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-codec-http</artifactId>
      <version>${netty.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-webflux</artifactId>
      <version>${spring.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-tx</artifactId>
      <version>${spring.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- The invoker plugin installs this module's jar too. -->
          <skipIfEmpty>false</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- They are here for the projects in src/it, and are no layers of the library. -->
          <classpathDependencyExcludes>dev.loopbridge:adapter-lint,dev.loopbridge:adapter-test</classpathDependencyExcludes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-invoker-plugin</artifactId>
        <version>3.10.1</version>
        <configuration>
          <cloneProjectsTo>${project.build.directory}/it</cloneProjectsTo>
          <localRepositoryPath>${project.build.directory}/local-repo</localRepositoryPath>
          <settingsFile>src/it/settings.xml</settingsFile>
          <mergeUserSettings>true</mergeUserSettings>
          <goals>
            <goal>compile</goal>
            <goal>exec:exec@class-path</goal>
            <goal>exec:exec@module-path</goal>
          </goals>
          <pomIncludes>
            <pomInclude>*-alone/pom.xml</pomInclude>
            <pomInclude>forgotten-await/pom.xml</pomInclude>
          </pomIncludes>
          <postBuildHookScript>verify</postBuildHookScript>
          <properties>
            <aether.offline.protocols>file</aether.offline.protocols>
          </properties>
          <skipInstallation>${skipTests}</skipInstallation>
          <skipInvocation>${skipTests}</skipInvocation>
          <streamLogsOnFailures>true</streamLogsOnFailures>
          <timeoutInSeconds>300</timeoutInSeconds>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>install</goal>
              <goal>run</goal>
            </goals>
          </execution>
          <execution>
            <id>tutorial</id>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <projectsDirectory>${project.basedir}/../../docs/tutorial</projectsDirectory>
              <pomIncludes combine.self="override">
                <pomInclude>pom.xml</pomInclude>
              </pomIncludes>
              <cloneProjectsTo>${project.build.directory}/it-tutorial</cloneProjectsTo>
              <reportsDirectory>${project.build.directory}/tutorial-reports</reportsDirectory>
              <goals combine.self="override">
                <goal>test</goal>
                <goal>exec:java</goal>
                <goal>-Dexec.mainClass=shop.Reactive</goal>
              </goals>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>quick</id>
      <activation>
        <property>
          <name>quick</name>
        </property>
      </activation>
      <properties>
        <skipTests>true</skipTests>
      </properties>
    </profile>
  </profiles>
</project>
