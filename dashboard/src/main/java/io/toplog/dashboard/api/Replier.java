package io.toplog.dashboard.api;

import io.toplog.dashboard.http.HttpReply;
import io.toplog.history.question.NamedTexts;

/** Makes the replies of one resource. */
@FunctionalInterface
interface Replier {
    HttpReply reply(NamedTexts parameters) throws InterruptedException;
}
