use super::{ACF2, RACF};
use crate::broker::log::testing::{gives, read};

#[test]
fn racf_messages_survive_a_console() {
    let text = "09.30.01 JOB1 ICH408I USER(KIM     ) GROUP(PAY     ) NAME(K. KIM  )\n09.30.01 JOB1 ICH408I   MQP1.IN\n09.30.01 JOB1 ICH408I CL(MQQUEUE )\n INSUFFICIENT ACCESS AUTHORITY\n FROM MQP1.** (G)\n ACCESS INTENT(UPDATE )  ACCESS ALLOWED(READ   )\nICH408I JOB(A) STEP(B) MQP1.BATCH CL(MQCONN ) WARNING: INSUFFICIENT AUTHORITY - TEMPORARY ACCESS ALLOWED\nICH408I USER(KIM) GROUP(PAY) NAME(K) A.B CL(DATASET )";
    gives(
        &RACF,
        text,
        &[
            "- KIM update resource MQP1.IN PAY class=MQQUEUE",
            "+ ? ? resource MQP1.BATCH class=MQCONN",
            "a class that MQ does not use",
        ],
    );
}

#[test]
fn acf2_violations_have_no_service_but_the_report_has() {
    gives(
        &ACF2,
        "09.30 JOB1 ACF04056 ACCESS TO RESOURCE MQP1.IN TYPE RMQQ BY KIM NOT AUTHORIZED",
        &["- KIM ? resource MQP1.IN type=MQQ"],
    );
    let report = "> RMQQ-MQP1.I                 *VIO  RMQQ-MQP1\n> FIN  KIM                 TERM1    SYSA ACF9CAUT NO-RULE     -     DIRECTRY UPDT\n> 24.074 03/14 09.30    JOB1  KIM   K KIM    0   0  20   0  16\n>\n> RESOURCE NAME: MQP1.IN\nRMQQ-MQP1.OUT LOG RMQQ-MQP1\nFINLEE TERM1 SYSA ACF9CAUT RULE - -\nREAD\n24.074 03/14 09.30 JOB1 LEE";
    assert_eq!(
        read(&ACF2, report),
        [
            "- KIM update resource MQP1.IN FIN  KIM type=MQQ source=TERM1",
            "+ LEE read resource MQP1.OUT FINLEE type=MQQ source=TERM1"
        ]
    );
}
