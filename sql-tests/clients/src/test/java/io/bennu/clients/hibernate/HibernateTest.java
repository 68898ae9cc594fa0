package io.bennu.clients.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.clients.hibernate.Library.AudioBook;
import io.bennu.clients.hibernate.Library.Author;
import io.bennu.clients.hibernate.Library.Book;
import io.bennu.clients.hibernate.Library.Loan;
import io.bennu.conformance.TestDatabase;
import jakarta.persistence.LockModeType;
import jakarta.persistence.OptimisticLockException;
import java.sql.SQLTransactionRollbackException;
import java.util.List;
import java.util.UUID;
import org.hibernate.ScrollableResults;
import org.hibernate.SessionFactory;
import org.hibernate.exception.ConstraintViolationException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** A library's daily work, on each kind of URL. */
@ParameterizedClass(name = "{0}")
@MethodSource("io.bennu.conformance.TestDatabase#ofEveryKind")
class HibernateTest {
  private static SessionFactory library;

  @Parameter
  TestDatabase database;

  private final Book emma = new Book();
  private final Author austen =
      Author.named("Austen").wrote(emma, "Emma", 400).wrote(new AudioBook(), "Persuasion", 250);

  @BeforeParameterizedClassInvocation
  static void open(TestDatabase database) {
    library = Library.open(database.url(), "create-drop");
  }

  @AfterParameterizedClassInvocation
  static void close() {
    library.close();
  }

  @BeforeEach
  void stock() {
    for (String entity : List.of("Loan", "Book", "Author")) {
      library.inTransaction(
          session -> session.createMutationQuery("delete " + entity).executeUpdate());
    }
    emma.tags.addAll(List.of("comedy", "classic"));
    library.inTransaction(session -> {
      session.persist(austen);
      session.persist(Author.named("Blake").wrote(new Book(), "Milton", 90));
      session.persist(Author.named("Clare"));
    });
  }

  private static List<String> strings(String hql) {
    return library.fromTransaction(
        session -> session.createQuery(hql, String.class).getResultList());
  }

  @Test
  void theGeneratedSchemaIsValid() {
    library.getSchemaManager().validateMappedObjects();
    assertThat(strings("select name from Author order by id"))
        .containsExactly("Austen", "Blake", "Clare");
  }

  @Test
  void everyTypeComesBack() {
    Loan loan = new Loan();
    library.inTransaction(session -> session.persist(loan));
    library.inTransaction(session ->
        assertThat(session.find(Loan.class, loan.id)).usingRecursiveComparison().isEqualTo(loan));
  }

  @Test
  void joinsAndPages() {
    library.inTransaction(session -> {
      Author found = session
          .createQuery(
              "from Author a join fetch a.books b left join fetch b.tags where a.id = :id",
              Author.class)
          .setParameter("id", austen.id)
          .getSingleResult();
      assertThat(found.books).extracting(book -> book.title).contains("Emma", "Persuasion");
      assertThat(session.find(Book.class, emma.id).tags).containsOnly("comedy", "classic");
      assertThat(session
              .createQuery("from Book order by pages desc", Book.class)
              .setFirstResult(1)
              .setMaxResults(1)
              .getSingleResult())
          .isInstanceOf(AudioBook.class);
      assertThat(session
              .createNativeQuery("select name from Author order by name", String.class)
              .setFirstResult(1)
              .setMaxResults(5)
              .getResultList())
          .containsExactly("Blake", "Clare");
    });
    assertThat(strings("""
            select a.name || ' ' || str(count(b)) from Author a left join a.books b
            group by a.name order by a.name""")).containsExactly("Austen 2", "Blake 1", "Clare 0");
    assertThat(strings("select name from Author where books is empty")).containsExactly("Clare");
  }

  @Test
  void insertsInBatches() {
    Author prolific = Author.named("Anon");
    for (int i = 0; i < 100; i++) {
      prolific.wrote(new Book(), "Ballad " + i, i);
    }
    library.getStatistics().clear();
    library.inTransaction(session -> session.persist(prolific));
    assertThat(library.getStatistics().getPrepareStatementCount()).isLessThan(10);
    assertThat(strings("select str(count(distinct id)) from Book where title like 'Ballad%'"))
        .containsExactly("100");
  }

  @Test
  void changesAndDeletes() {
    library.inTransaction(session -> {
      session.find(Author.class, austen.id).books.removeIf(book -> book.title.equals("Emma"));
      session.flush();
      assertThat(session
              .createMutationQuery(
                  "update Author a set a.name = upper(a.name) where size(a.books) = 0")
              .executeUpdate())
          .isEqualTo(1);
      assertThat(session
              .createMutationQuery("update AudioBook set title = title || :mark")
              .setParameter("mark", "!")
              .executeUpdate())
          .isEqualTo(1);
      assertThat(session.createMutationQuery("delete Book where pages < 100").executeUpdate())
          .isEqualTo(1);
    });
    assertThat(strings("select title from Book")).containsExactly("Persuasion!");
    assertThat(strings("select name from Author order by id"))
        .containsExactly("Austen", "Blake", "CLARE");
  }

  @Test
  void changesRowsThatAJoinFinds() {
    library.inTransaction(session -> {
      Loan hers = new Loan();
      hers.lender = session.getReference(Author.class, austen.id);
      session.persist(hers);
      session.persist(new Loan());
      for (String change : List.of(
          "update Loan l set l.borrower = 'Bo' where l.lender.name = 'Austen'",
          "delete Loan l where l.lender.name = 'Austen' and l.borrower = 'Bo'")) {
        assertThat(session.createMutationQuery(change).executeUpdate()).isEqualTo(1);
      }
    });
    assertThat(strings("select borrower from Loan")).containsExactly("Zoë 日本");
  }

  @Test
  void copiesUpsertsAndScrolls() {
    library.inTransaction(session -> {
      assertThat(session
              .createMutationQuery("insert Author (name) select title from Book where pages > 100")
              .executeUpdate())
          .isEqualTo(2);
      assertThat(session
              .createMutationQuery("insert Book (title, pages) select name, 1 from Author")
              .executeUpdate())
          .isEqualTo(5);
    });
    Loan loan = new Loan();
    loan.id = UUID.randomUUID();
    library.inStatelessTransaction(session -> {
      session.upsert(loan);
      loan.borrower = "Bo";
      session.upsert(loan);
    });
    library.inTransaction(
        session -> session.createMutationQuery("""
            insert Loan (id, borrower, renewed, floor, shelf, grade, wear, weight)
            values (:id, 'b', true, 0, 0, 'A', 0, 0)
            on conflict (id) do update set borrower = borrower || excluded.borrower""").setParameter("id", loan.id).executeUpdate());
    assertThat(strings("select borrower from Loan")).containsExactly("Bob");
    library.inTransaction(session -> {
      try (ScrollableResults<String> names = session
          .createQuery("select name from Author order by name", String.class)
          .scroll()) {
        assertThat(names.last()).isTrue();
        assertThat(names.get()).isEqualTo("Persuasion");
      }
      assertThat(session.byMultipleIds(Author.class).multiLoad(austen.id, -1L))
          .extracting(author -> author == null ? "none" : author.name)
          .containsExactly("Austen", "none");
    });
    assertThat(strings("""
            with thick as (select b.author.name as who from Book b where b.pages > 300)
            select l.who from thick l union select name from Author where name like 'C%'""")).containsExactlyInAnyOrder("Austen", "Clare");
  }

  @Test
  void aStaleVersionIsRefused() {
    assertThatThrownBy(() -> library.inTransaction(slow -> {
          slow.find(Book.class, emma.id).title = "Slow";
          retitleEmma();
        }))
        .isInstanceOf(OptimisticLockException.class);
    assertThat(strings("select title || str(version) from Book where pages = 400"))
        .containsExactly("Quick1");
  }

  @Test
  void aRaceAfterAFlushOrALockFailsTheCommit() {
    assertThatThrownBy(() -> library.inTransaction(slow -> {
          slow.find(Book.class, emma.id).title = "Slow";
          slow.flush();
          retitleEmma();
        }))
        .hasStackTraceContaining(SQLTransactionRollbackException.class.getName());
    assertThatThrownBy(() -> library.inTransaction(slow -> {
          slow.find(Author.class, austen.id, LockModeType.PESSIMISTIC_WRITE);
          slow.persist(Author.named("Donne"));
          library.inTransaction(quick -> quick.find(Author.class, austen.id).name = "Jane");
        }))
        .hasStackTraceContaining(SQLTransactionRollbackException.class.getName());
    assertThat(strings("select title from Book where pages = 400")).containsExactly("Quick");
  }

  private void retitleEmma() {
    library.inTransaction(quick -> quick.find(Book.class, emma.id).title = "Quick");
  }

  @Test
  void aDuplicateNamesItsConstraint() {
    assertThatThrownBy(
            () -> library.inTransaction(session -> session.persist(Author.named("Blake"))))
        .isInstanceOfSatisfying(ConstraintViolationException.class, failure -> {
          assertThat(failure.getConstraintName()).isEqualTo("ONE_NAME");
          assertThat(failure.getKind())
              .isEqualTo(ConstraintViolationException.ConstraintKind.UNIQUE);
        });
  }
}
