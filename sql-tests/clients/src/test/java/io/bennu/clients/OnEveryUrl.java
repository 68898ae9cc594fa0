package io.bennu.clients;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a test on a fresh database behind each kind of URL. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "{0}")
@MethodSource("io.bennu.conformance.TestDatabase#ofEveryKind")
@Timeout(120)
public @interface OnEveryUrl {}
