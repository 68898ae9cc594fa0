package io.bennu.bundle;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** A user's program with older releases of Bennu's libraries. It takes URLs. */
public final class CrowdedApplication {
  private CrowdedApplication() {}

  public static void main(String[] args) throws SQLException, ClassNotFoundException {
    for (String url : args) {
      try (Connection connection = DriverManager.getConnection(url)) {
        Application.use(connection);
      }
    }
    for (String name : List.of(
        "org.apache.calcite.sql.SqlKind",
        "com.google.common.collect.ImmutableList",
        "io.netty.util.ReferenceCounted",
        "com.google.protobuf.ByteString")) {
      var source = Class.forName(name).getProtectionDomain().getCodeSource();
      System.out.println(Path.of(source.getLocation().getPath()).getFileName());
    }
  }
}
