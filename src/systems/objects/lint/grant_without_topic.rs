use super::{Astray, Intent, StrayGrant, TopicRules};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::Decision;

pub(crate) const fn rule<P: TopicRules>() -> Rule {
    Rule {
        name: "grant-without-topic",
        severity: Severity::Warning,
        summary: "a topic grant that reaches no topic string",
        reason: "A topic profile names a topic object, never a topic string. Without an object of that \
        name it grants nothing, and neither does `SYSTEM.DEFAULT.TOPIC`, which is only the \
        template for new objects. Define the object, or name the one that has the string.",
        bad: Example::new(&[(
            "topics.mqsc",
            "DEFINE TOPIC('FRUIT') TOPICSTR('Price/Fruit')\n\
         SET AUTHREC PROFILE('Price/Fruit') OBJTYPE(TOPIC) GROUP('apps') AUTHADD(SUB)\n",
        )]),
        good: Example::new(&[(
            "topics.mqsc",
            "DEFINE TOPIC('FRUIT') TOPICSTR('Price/Fruit')\n\
         SET AUTHREC PROFILE('FRUIT') OBJTYPE(TOPIC) GROUP('apps') AUTHADD(SUB)\n",
        )]),
        check: |context, findings| context.with(check::<P>, findings),
    }
}

fn check<P: TopicRules>(context: &Context<'_>, platform: &P, findings: &mut Vec<Finding>) {
    for StrayGrant {
        intent,
        cause,
        meant,
    } in platform.stray_grants(context.is_fragment())
    {
        let Intent { rule, request } = intent;
        let name = &request.name;
        let finding = match cause {
            Astray::Template => {
                let message = format!("{name} is only a template, and lies above no topic");
                Finding::new(rule, message).case("template")
            }
            Astray::Undefined => {
                let message =
                    format!("no file defines a topic object `{name}`, so this grants nothing");
                Finding::new(rule, message).claiming_absence()
            }
        };
        let help = match meant {
            Some(object) => format!("name the object that has this topic string, `{object}`"),
            None => "define a topic object for the branch, and name that".to_owned(),
        };
        let witness = context.witness(request, Decision::Deny);
        findings.push(finding.help(help).witness(witness));
    }
}
