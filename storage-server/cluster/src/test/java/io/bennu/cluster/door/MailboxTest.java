package io.bennu.cluster.door;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.error.BennuException;
import io.bennu.cluster.base.Region;
import io.bennu.engine.Engine;
import io.bennu.rpc.Mailbox;
import io.bennu.rpc.proto.SessionProto.Hello;
import io.bennu.rpc.wire.PacketWriter;
import io.bennu.rpc.wire.Preamble;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Proxy;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MailboxTest {
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(30);
  private static final byte[] NOTHING = {};
  private static final Region REGION = (Region) Proxy.newProxyInstance(
      Region.class.getClassLoader(), new Class<?>[] {Region.class}, (self, method, given) -> null);

  private final Engine engine = Engine.inMemory();
  private final AtomicInteger logIns = new AtomicInteger();
  private final CountDownLatch sessionClosed = new CountDownLatch(1);
  private final HostedSessions hosted = new HostedSessions(login -> {
    logIns.incrementAndGet();
    return engine.connect(login, sessionClosed::countDown);
  });
  private final UUID id = hosted.open(REGION, "127.0.0.1");
  private final Mailbox mailbox = hosted.find(id);

  @AfterEach
  void close() {
    hosted.close();
    engine.close();
  }

  private static byte[] greeting() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.writeBytes(Preamble.bytes());
    PacketWriter writer = new PacketWriter();
    writer.start(0);
    writer.finish(Hello.getDefaultInstance());
    writer.send(bytes::write);
    return bytes.toByteArray();
  }

  private Mailbox.Mail greet() {
    Mailbox.Mail mail = mailbox.exchange(0, greeting(), 0, PATIENCE);
    while (mail.bytes().length <= Preamble.bytes().length) {
      mail = mailbox.exchange(0, greeting(), 0, PATIENCE);
    }
    return mail;
  }

  @Test
  void aSessionEndsOnlyOnceItsClientFallsSilent() throws InterruptedException {
    greet();
    for (int round = 0; round < 3; round++) {
      assertThat(hosted.find(id).hasEnded()).isFalse();
      for (int beat = 0; beat < HostedSessions.MAX_SILENT_BEATS; beat++) {
        hosted.beat();
      }
    }
    hosted.beat();
    sessionClosed.await();
    assertThatThrownBy(() -> hosted.find(id)).hasMessageContaining("not heard from");
  }

  @Test
  void aRepeatedRequestGetsTheSameAnswerAndRunsOnce() {
    Mailbox.Mail first = greet();
    assertThat(mailbox.exchange(0, greeting(), 0, 0).bytes()).isEqualTo(first.bytes());
    assertThat(mailbox.exchange(first.taken(), NOTHING, first.bytes().length, 0).bytes())
        .isEmpty();
    assertThat(mailbox.exchange(0, greeting(), 0, 0).taken()).isEqualTo(greeting().length);
    assertThat(logIns).hasValue(1);
  }

  @Test
  void positionsThatCannotBeAreRefused() {
    for (long[] wrong : new long[][] {{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
      assertThatThrownBy(() -> mailbox.exchange(wrong[0], NOTHING, wrong[1], 0))
          .isInstanceOf(BennuException.class);
    }
  }

  @Test
  void onlyAGreetingIsTakenBeforeALogIn() {
    Mailbox.Mail mail = mailbox.exchange(0, new byte[Mailbox.MAX_DELIVERY], 0, PATIENCE);
    assertThat(mail.taken()).isZero();
    assertThat(mail.last()).isTrue();
  }
}
