<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.bennu</groupId>
    <artifactId>bennu</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>bennu-clients</artifactId>
  <description>Pools, frameworks and tools, each doing real work on every kind of URL.</description>

  <dependencies>
    <dependency>
      <groupId>io.bennu</groupId>
      <artifactId>bennu-avatica</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.bennu</groupId>
      <artifactId>bennu-driver</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.bennu</groupId>
      <artifactId>bennu-engine</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.bennu</groupId>
      <artifactId>bennu-rpc</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.bennu</groupId>
      <artifactId>bennu-hibernate</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.bennu</groupId>
      <artifactId>bennu-flyway</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
      <version>7.1.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-jdbc</artifactId>
      <version>6.2.12</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.mybatis</groupId>
      <artifactId>mybatis</artifactId>
      <version>3.5.19</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jooq</groupId>
      <artifactId>jooq-codegen</artifactId>
      <version>3.19.40</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.hibernate.orm</groupId>
      <artifactId>hibernate-core</artifactId>
      <version>${tested.hibernate}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.flywaydb</groupId>
      <artifactId>flyway-core</artifactId>
      <version>${tested.flyway}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>sqlline</groupId>
      <artifactId>sqlline</artifactId>
      <version>1.12.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>us.fatehi</groupId>
      <artifactId>schemacrawler</artifactId>
      <version>16.25.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <properties>
    <tested.hibernate>${hibernate.version}</tested.hibernate>
    <tested.flyway>${flyway.version}</tested.flyway>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <!-- Shares the kinds of URL with the conformance tests, and none of their libraries. -->
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/../conformance/src/test/java</root>
              </compileSourceRoots>
              <testIncludes>
                <include>io/bennu/clients/**</include>
                <include>io/bennu/conformance/TestDatabase.java</include>
                <include>io/bennu/conformance/Sql.java</include>
              </testIncludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- These tests load much code and run it little, so the quick compiler alone is faster. -->
          <argLine>-Xmx1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Duser.timezone=America/New_York -Djava.util.logging.config.file=src/test/resources/logging.properties</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Runs the adapters, as compiled for the oldest versions, on the newest. -->
      <id>newest</id>
      <properties>
        <tested.hibernate>7.4.17.Final</tested.hibernate>
        <tested.flyway>13.13.0</tested.flyway>
      </properties>
    </profile>
  </profiles>
</project>
