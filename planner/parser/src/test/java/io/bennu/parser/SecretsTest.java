package io.bennu.parser;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  @Test
  void whatComesBeforeThePasswordStays() {
    assertThat(Secrets.hide("create user ann tenant 'acme' password 'hunter2'"))
        .isEqualTo("create user ann tenant 'acme' password ***");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER USER ann WITH PASSWORD E'hunter2'",
        "/* new */ CREATE\n USER ann PASSWORD /* old */ 'hunter2' ADMIN",
        "CREATE USER ann PASSWORD hunter2",
        "CREATE USER ann PASSWORD \"hunter2\"",
        "CREATE USER ann PASSWORD = hunter2",
        "CREATE USER ann PASSWORD 'it's hunter2'",
        "CREATE USER ann PASSWORD 'hunter2",
        "CREATE USER ann PASWORD 'hunter2'",
        "CREATE USER ann 'hunter2'",
        "CREATE USER ann IDENTIFIED BY hunter2",
        "CREATE OR REPLACE USER ann PASSWORD hunter2",
        "CREATE ROLE ann LOGIN PASSWORD hunter2",
        "CRATE USER ann PASSWORD 'hunter2'",
        "CRATE USER ann PASSWORD hunter2",
        "CREATE USR ann PASSWORD 'hunter2'",
        "SET PASSWORD = 'hunter2'",
        "SET PASSWORD FOR ann = 'hunter2'",
        "SELECT 1; CREATE USER ann PASSWORD hunter2; SELECT 2",
        "\\timing on\nCREATE USER ann PASSWORD 'hunter2'",
        "SELECT 'it\\'s'; CREATE USER ann PASSWORD 'hunter2'",
        "SELECT '\\'; CREATE USER ann PASSWORD 'hunter2'",
        "-- CREATE USER ann PASSWORD 'hunter2'",
        "SELECT 'oops; CREATE USER ann PASSWORD 'hunter2'"
      })
  void aPasswordIsHiddenInMistakenStatementsToo(String sql) {
    assertThat(Secrets.areIn(sql)).isTrue();
    assertThat(Secrets.hide(sql)).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "CREATE USER ann PASSWORD ?",
        "ALTER USER ann TENANT 'acme'",
        "CREATE ROLE clerk; SELECT 'a'",
        "CREATE TABLE user (name VARCHAR DEFAULT 'a', password VARCHAR)",
        "SELECT user, password FROM account WHERE name = 'ann'",
        "SELECT user u FROM account WHERE name = 'ann'",
        "SELECT 1 FROM account WHERE field = 'password' AND name = 'ann'",
        "UPDATE user SET name = 'ann'",
        "GRANT 'R' ON t TO 'ann'"
      })
  void otherTextStaysAsItIs(String sql) {
    assertThat(Secrets.hide(sql)).isEqualTo(sql);
  }
}
