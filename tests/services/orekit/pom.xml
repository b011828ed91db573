<?xml version="1.0" encoding="UTF-8"?>
<!-- Names the Orekit that the tests run against, so that Maven can fetch it into its own cache. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>gonogo</groupId>
  <artifactId>orekit-for-tests</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.orekit</groupId>
      <artifactId>orekit</artifactId>
      <version>13.1</version>
    </dependency>
  </dependencies>
</project>
