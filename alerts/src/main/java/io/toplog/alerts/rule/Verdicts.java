package io.toplog.alerts.rule;

import io.toplog.config.address.Networks;
import io.toplog.config.settings.AlertRule;
import io.toplog.core.key.Key;
import java.util.Map;

/** What one rule makes of one window. A key that is neither over nor under is in doubt, which changes nothing. */
interface Verdicts {
    /** The keys that are certainly over, with the lower bound for the first threshold. */
    Map<Key, Double> over();

    boolean isUnder(Key key);

    /** The sub-aggregations of a key, in words. */
    Map<String, String> details(Key key);

    static boolean isExcepted(AlertRule rule, Key key) {
        String address = key.parts().get(rule.addressPart());
        // Where another field is the address, a client could send an excepted one as its name.
        boolean posesAsAddress = rule.addressPart() > 0
                && (key.first().startsWith("@") || Networks.parse(key.first()).isPresent());
        return (!posesAsAddress && rule.exceptKeys().contains(key.first()))
                || (!rule.exceptRanges().isEmpty()
                        && Networks.parse(address)
                                .filter(rule.exceptRanges()::holds)
                                .isPresent());
    }
}
