package io.bennu.clients.hibernate;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.Lob;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import jakarta.persistence.UniqueConstraint;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.annotations.Nationalized;
import org.hibernate.cfg.Configuration;
import org.hibernate.type.SqlTypes;

/** A library's entities. */
final class Library {
  private Library() {}

  /** Names no dialect, and fails on any schema statement that Bennu refuses. */
  static SessionFactory open(String url, String schemaAction) {
    Configuration configuration = new Configuration()
        .setProperty("hibernate.connection.url", url)
        .setProperty("hibernate.hbm2ddl.auto", schemaAction)
        .setProperty("hibernate.hbm2ddl.halt_on_error", "true")
        .setProperty("hibernate.jdbc.batch_size", "25")
        .setProperty("hibernate.generate_statistics", "true");
    List.of(Author.class, Book.class, AudioBook.class, Loan.class)
        .forEach(configuration::addAnnotatedClass);
    return configuration.buildSessionFactory();
  }

  enum Genre {
    NOVEL,
    POETRY
  }

  @Entity(name = "Author")
  @Table(uniqueConstraints = @UniqueConstraint(name = "one_name", columnNames = "name"))
  static class Author {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    Long id;

    @Column(nullable = false)
    String name;

    @OneToMany(mappedBy = "author", cascade = CascadeType.ALL, orphanRemoval = true)
    List<Book> books = new ArrayList<>();

    static Author named(String name) {
      Author author = new Author();
      author.name = name;
      return author;
    }

    Author wrote(Book book, String title, int pages) {
      book.title = title;
      book.pages = pages;
      book.author = this;
      books.add(book);
      return this;
    }
  }

  @Entity(name = "Book")
  @Table(indexes = @Index(columnList = "title"))
  @Inheritance(strategy = InheritanceType.JOINED)
  static class Book {
    @Id
    @GeneratedValue(strategy = GenerationType.SEQUENCE)
    Long id;

    @Version
    int version;

    String title;
    int pages;

    @ManyToOne(fetch = FetchType.LAZY)
    Author author;

    @ElementCollection
    Set<String> tags = new HashSet<>();
  }

  @Entity(name = "AudioBook")
  static class AudioBook extends Book {
    Duration playing = Duration.ofMinutes(90);
  }

  /** Has a column of each kind. */
  @Entity(name = "Loan")
  static class Loan {
    @Id
    @GeneratedValue
    UUID id;

    @ManyToOne
    Author lender;

    boolean renewed = true;
    byte floor = -3;
    short shelf = 300;
    char grade = 'B';
    float wear = 0.1f;
    double weight = 0.1;
    BigDecimal fine = new BigDecimal("12.50");
    Genre ordinalGenre = Genre.POETRY;

    @Enumerated(EnumType.STRING)
    Genre genre = Genre.NOVEL;

    LocalDate due = LocalDate.parse("2024-02-29");
    LocalTime closing = LocalTime.parse("17:30:15");
    LocalDateTime taken = LocalDateTime.parse("2024-02-01T08:30:15.123456789");
    Instant logged = Instant.parse("2024-10-27T01:30:00.000001Z");
    OffsetDateTime mailed = OffsetDateTime.parse("2024-02-02T10:00Z");
    byte[] signature = {0, -1};
    String[] stamps = {"in", "out"};

    @Nationalized
    String borrower = "Zoë 日本";

    @Lob
    String notes = "n".repeat(70_000);

    @Lob
    byte[] scan = {1, 2, 3};

    @JdbcTypeCode(SqlTypes.JSON)
    String extra = "{\"desk\":4}";
  }
}
