<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.loopbridge</groupId>
  <artifactId>loopbridge-parent</artifactId>
  <version>0.3.0</version>
  <packaging>pom</packaging>

  <name>Loopbridge</name>
  <description>asyncio's model in plain Java, bridged both ways to Project Reactor and RxJava 3.</description>

  <modules>
    <module>adapter-core</module>
    <module>adapter-reactor</module>
    <module>adapter-rxjava</module>
    <module>extras/adapter-blockhound</module>
    <module>extras/adapter-spring</module>
    <module>extras/adapter-lint</module>
    <module>docs</module>
    <module>tests</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-12-31T00:00:00Z</project.build.outputTimestamp>

    <errorprone.version>2.42.0</errorprone.version>
    <junit.version>5.14.5</junit.version>
    <netty.version>4.2.20.Final</netty.version>
    <reactor.version>3.9.0</reactor.version>
    <spring.version>7.1.0</spring.version>
    <vertx.version>5.2.3</vertx.version>
    <resources-plugin.version>3.5.0</resources-plugin.version>
    <compiler-plugin.version>3.16.0</compiler-plugin.version>
    <exec-plugin.version>3.6.4</exec-plugin.version>

    <test.timeout>60s</test.timeout>
    <errorprone>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-sources/.*</errorprone>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.loopbridge</groupId>
        <artifactId>adapter-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.loopbridge</groupId>
        <artifactId>adapter-core</artifactId>
        <version>${project.version}</version>
        <type>test-jar</type>
      </dependency>
      <dependency>
        <groupId>dev.loopbridge</groupId>
        <artifactId>adapter-blockhound</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.loopbridge</groupId>
        <artifactId>adapter-reactor</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.loopbridge</groupId>
        <artifactId>adapter-rxjava</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.loopbridge</groupId>
        <artifactId>adapter-spring</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.loopbridge</groupId>
        <artifactId>adapter-lint</artifactId>
        <version>${project.version}</version>
      </dependency>

      <dependency>
        <groupId>org.jspecify</groupId>
        <artifactId>jspecify</artifactId>
        <version>1.0.1</version>
      </dependency>
      <dependency>
        <groupId>org.reactivestreams</groupId>
        <artifactId>reactive-streams</artifactId>
        <version>1.0.4</version>
      </dependency>
      <dependency>
        <groupId>io.projectreactor</groupId>
        <artifactId>reactor-core</artifactId>
        <version>${reactor.version}</version>
      </dependency>
      <dependency>
        <groupId>io.reactivex.rxjava3</groupId>
        <artifactId>rxjava</artifactId>
        <version>3.1.12</version>
      </dependency>
      <dependency>
        <groupId>io.micrometer</groupId>
        <artifactId>context-propagation</artifactId>
        <version>1.2.1</version>
      </dependency>
      <dependency>
        <groupId>io.projectreactor.tools</groupId>
        <artifactId>blockhound</artifactId>
        <version>1.0.17.RELEASE</version>
      </dependency>

      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>${junit.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.assertj</groupId>
        <artifactId>assertj-core</artifactId>
        <version>3.27.7</version>
      </dependency>
      <dependency>
        <groupId>io.projectreactor</groupId>
        <artifactId>reactor-test</artifactId>
        <version>${reactor.version}</version>
      </dependency>
      <dependency>
        <groupId>io.projectreactor.addons</groupId>
        <artifactId>reactor-pool</artifactId>
        <version>1.1.9</version> <!-- It runs on the oldest Reactor that we support. -->
      </dependency>
      <dependency>
        <groupId>net.jqwik</groupId>
        <artifactId>jqwik</artifactId>
        <version>1.9.3</version>
      </dependency>
      <dependency>
        <groupId>org.reactivestreams</groupId>
        <artifactId>reactive-streams-tck</artifactId>
        <version>1.0.4</version>
      </dependency>
      <dependency>
        <groupId>org.junit.support</groupId>
        <artifactId>testng-engine</artifactId>
        <version>1.1.0</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
    </dependency>
    <!-- @GuardedBy. Keep it out of public classes, or users who compile without it get warnings. -->
    <dependency>
      <groupId>com.google.errorprone</groupId>
      <artifactId>error_prone_annotations</artifactId>
      <version>${errorprone.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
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
          <version>${resources-plugin.version}</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>${compiler-plugin.version}</version>
          <executions>
            <execution>
              <id>default-testCompile</id>
              <configuration>
                <useModulePath>false</useModulePath>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.6.1</version>
          <configuration>
            <useModulePath>false</useModulePath>
            <!-- Many tests provoke warnings. What each prints is in target/surefire-reports. -->
            <redirectTestOutputToFile>true</redirectTestOutputToFile>
            <statelessTestsetInfoReporter>
              <disable>true</disable>
            </statelessTestsetInfoReporter>
            <properties>
              <!-- On a thread of its own, a test times out even if it ignores the interrupt. -->
              <configurationParameters>
                junit.jupiter.execution.timeout.default = ${test.timeout}
                junit.jupiter.execution.timeout.thread.mode.default = SEPARATE_THREAD
                jqwik.database = ${project.build.directory}/jqwik-database
                jqwik.reporting.onlyfailures = true
              </configurationParameters>
            </properties>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>${exec-plugin.version}</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
          <configuration>
            <java>
              <includes>
                <include>src/**/*.java</include>
              </includes>
              <palantirJavaFormat>
                <version>2.103.0</version>
                <style>GOOGLE</style>
              </palantirJavaFormat>
              <toggleOffOn/>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <id>checks</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <properties>
        <!-- The tests are short, and the optimising compiler would cost more than it saves.
             -Dquick, which the long checks use, leaves it on. -->
        <argLine>-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m</argLine>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs>
                <!-- "try" objects to a permit that is only held: try (var permit = lock.acquire()). -->
                <arg>-Xlint:all,-processing,-requires-automatic,-requires-transitive-automatic,-try</arg>
                <arg>-Werror</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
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
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:ERROR -XepOpt:NullAway:OnlyNullMarked=true</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.4.0</version>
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
              <!-- JavadocTest, in tests/packaging, looks for missing comments. -->
              <doclint>all,-missing</doclint>
              <failOnWarnings>true</failOnWarnings>
              <excludePackageNames>*.internal:*.internal.*</excludePackageNames>
              <detectOfflineLinks>false</detectOfflineLinks>
              <quiet>true</quiet>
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
      <id>tour</id>
      <build>
        <defaultGoal>process-classes</defaultGoal>
      </build>
    </profile>

    <!-- -Dquick compiles and tests, and checks nothing else. Its classes are kept apart, or the next
         full build would find them up to date and never lint their sources. -->
    <profile>
      <id>quick</id>
      <activation>
        <property>
          <name>quick</name>
        </property>
      </activation>
      <build>
        <directory>${project.basedir}/target/quick</directory>
      </build>
    </profile>
  </profiles>
</project>
