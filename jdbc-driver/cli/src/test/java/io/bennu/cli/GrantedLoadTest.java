package io.bennu.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GrantedLoadTest {
  private static final String URL = "jdbc:bennu:mem:granted-load";

  @TempDir
  Path dir;

  private String file(String name, String text) throws IOException {
    return Files.writeString(dir.resolve(name), text).toString();
  }

  @Test
  void aLoadNeedsUpsertOnItsFamiliesAndNoSelect() throws IOException {
    Run.bennu("sql", URL, "-f", file("setup.sql", """
            CREATE TABLE t (k INTEGER PRIMARY KEY, a.x INTEGER, b.y INTEGER);
            CREATE USER root PASSWORD 'r' ADMIN;
            CREATE USER ann PASSWORD 'a';
            GRANT UPSERT ON FAMILY t.a TO ann;
            GRANT SELECT ON FAMILY t.b TO ann;
            """)).output();
    List<String> load =
        List.of("load", "--user=ann", "--password-file=" + file("password", "a"), URL, "t");
    Run.bennu(load, file("a.csv", "k,x\n1,2\n")).output();
    assertThat(Run.bennu(load, file("b.csv", "k,y\n3,4\n")).error()).contains("needs UPSERT");
    assertThat(Run.bennu("sql", URL, "--format=csv", "-e", "SELECT * FROM t")
            .output()
            .lines())
        .containsExactly("K,X,Y", "1,2,");
  }
}
