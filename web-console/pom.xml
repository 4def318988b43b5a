<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.freshet</groupId>
    <artifactId>freshet</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>freshet-web-console</artifactId>
  <description>The browser console, as a bundle that the gateway serves.</description>

  <properties>
    <!-- After the test phase, so that `mvn test` never waits for npm. -->
    <console.phase>prepare-package</console.phase>
    <skipTests>false</skipTests>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <configuration>
          <executable>npm</executable>
        </configuration>
        <executions>
          <execution>
            <id>install</id>
            <phase>${console.phase}</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <commandlineArgs>ci --include=dev</commandlineArgs>
            </configuration>
          </execution>
          <execution>
            <id>bundle</id>
            <phase>${console.phase}</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <commandlineArgs>run build</commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Prettier, ESLint, tsc and Vitest. -Dquick leaves them out. -->
    <profile>
      <id>checks</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>check</id>
                <phase>${console.phase}</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <commandlineArgs>run check</commandlineArgs>
                </configuration>
              </execution>
              <execution>
                <id>test</id>
                <phase>${console.phase}</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <commandlineArgs>test</commandlineArgs>
                  <skip>${skipTests}</skip>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- For work on the server alone: npm never runs. -->
    <profile>
      <id>skip-console</id>
      <activation>
        <property>
          <name>env.FRESHET_SKIP_CONSOLE</name>
        </property>
      </activation>
      <properties>
        <console.phase>none</console.phase>
      </properties>
    </profile>
  </profiles>
</project>
