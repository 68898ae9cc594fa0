package io.bennu.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import sqlline.SqlLine;

class SqllineTest {
  @OnEveryUrl
  void runsAScriptOfStatementsAndCommands(TestDatabase database, @TempDir Path folder)
      throws Exception {
    Path script = Files.writeString(folder.resolve("script.sql"), """
        CREATE TABLE shop.item (id INTEGER PRIMARY KEY, name VARCHAR(20), tags VARCHAR ARRAY);
        CREATE INDEX by_name ON shop.item (name);
        UPSERT INTO shop.item VALUES (1, 'bolt', ARRAY['m4']), (2, 'nut', NULL);
        !autocommit off
        DELETE FROM shop.item;
        !rollback
        SELECT id, name, tags FROM shop.item ORDER BY id;
        !tables
        !columns ITEM
        !primarykeys ITEM
        !indexes ITEM
        !importedkeys ITEM
        !typeinfo
        !dbinfo
        """);
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    SqlLine sqlline = new SqlLine();
    sqlline.setOutputStream(new PrintStream(printed, true, UTF_8));
    sqlline.setErrorStream(new PrintStream(printed, true, UTF_8));
    String[] arguments = {
      "-u",
      database.url(),
      "-n",
      "",
      "-p",
      "",
      "--fastConnect=false",
      "--outputFormat=csv",
      "--historyFile=" + folder.resolve("history"),
      "--run=" + script
    };
    SqlLine.Status status = sqlline.begin(arguments, InputStream.nullInputStream(), false);

    assertThat(printed.toString(UTF_8))
        .doesNotContain("Error", "not supported")
        .containsSubsequence(
            "2 rows affected",
            "'1','bolt','[\"m4\"]'",
            "'2','nut',",
            "'SHOP','ITEM','TABLE'",
            "'SHOP','ITEM','NAME','12','VARCHAR','20'",
            "'SHOP','ITEM','ID','1'",
            "'BY_NAME'",
            "'BIGINT','-5'",
            "getDatabaseProductName");
    assertThat(status).isEqualTo(SqlLine.Status.OK);
  }
}
