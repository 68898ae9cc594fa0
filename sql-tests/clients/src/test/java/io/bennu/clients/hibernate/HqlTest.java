package io.bennu.clients.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.clients.hibernate.Library.Loan;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** HQL's functions and operators mean on Bennu what Hibernate says that they mean. */
class HqlTest {
  private static SessionFactory library;

  @BeforeAll
  static void open() {
    library = Library.open("jdbc:bennu:mem:hql", "create-drop");
    library.inTransaction(session -> session.persist(new Loan()));
  }

  @AfterAll
  static void close() {
    library.close();
  }

  @ParameterizedTest
  @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
      locate('a', 'banana') || '/' || locate('a', 'banana', 3) => 2/4
      position('n' in 'banana') => 3
      substring(borrower, 1, 3) || length(borrower) => Zoë6
      overlay('abcd' placing 'X' from 2 for 2) => aXd
      trim(leading 'x' from 'xxa') || pad('7' with 3 leading '0') => a007
      left(borrower, 2) || replace(reverse('ab'), 'a', 'c') => Zobc
      case when 'a\\b' like 'a\\b' then 1 else 0 end => 1
      case when 'a%' like 'a!%' escape '!' and borrower ilike 'zO%' then 1 else 0 end => 1
      case when renewed and genre = NOVEL and ordinalGenre = POETRY then 1 else 0 end => 1
      case when (shelf, floor) > (300, -4) and due is distinct from null then 1 else 0 end => 1
      bit_length('é') + array_length(stamps) => 18
      array_contains(stamps, 'out') => true
      7 / 2 + mod(shelf, 7) => 9
      trunc(-2.5d) => -2.0
      round(fine / 3, 1) * 1.0d => 4.2
      log(2, 8) + power(2, 3) + sqrt(4) => 13.0
      ceiling(weight) + greatest(1, 2) => 3.0
      cast('12' as Integer) + cast(renewed as Integer) => 13
      cast(due as String) => 2024-02-29
      cast(taken as LocalDate) => 2024-02-01
      case when cast(taken as LocalDate) = date 2024-02-01 then 1 else 0 end => 1
      case when extract(time from taken) < closing and closing = time 17:30:15 then 1 else 0 end => 1
      case when taken > datetime 2024-02-01 08:30:15 then 1 else 0 end => 1
      year(due) + month(due) + day(due) => 2055
      extract(day of week from due) => 5
      extract(day of year from due) => 60
      extract(week of year from due) => 9
      extract(second from taken) => 15.123457
      extract(epoch from due) => 1709164800
      due + 1 year => 2025-02-28
      taken + 1.5 second => 2024-02-01T08:30:16.623456789
      closing + 8 hour => 01:30:15
      (due - date 2024-02-01) by day => 28
      taken - datetime 2024-02-01 08:00:00 => PT30M15.123456789S
      trunc(taken, month) => 2024-02-01T00:00
      format(taken as 'dd/MM/yyyy ''at'' HH:mm') => 01/02/2024 at 08:30
      hour(cast(local date as LocalDateTime)) => 0
      case when local time between time 00:00:00 and time 23:59:59.999 then 1 else 0 end => 1
      case when logged < instant and taken < local datetime then 1 else 0 end => 1
      avg(shelf) + count(*) filter (where renewed) => 301.0
      every(renewed) => true
      listagg(borrower, ',') within group (order by due) => Zoë 日本
      row_number() over (order by due) => 1
      (select m.shelf from Loan m order by m.due nulls last limit 1) => 300
      """)
  void gives(String expression, String expected) {
    library.inTransaction(session -> assertThat(session
            .createQuery("select " + expression + " from Loan", Object.class)
            .getSingleResult())
        .hasToString(expected));
  }
}
