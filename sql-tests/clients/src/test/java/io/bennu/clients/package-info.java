/**
 * Third-party pools, frameworks and tools, each doing a small application's work on every kind of
 * URL. {@code docs/frameworks.md} says what a user needs for each.
 */
package io.bennu.clients;
