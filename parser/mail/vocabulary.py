"""Words that mail programs write. Quotes are known by their shape; these settle only what shape leaves open."""

import re


def _any_of(words: str) -> str:
    return "(?:" + "|".join(re.escape(word.strip()) for word in words.split(",")) + ")"


def _subject_prefix(words: str) -> re.Pattern[str]:
    """Matches `Re:`, `Re[2]:` and `[EXTERNAL] RE :`."""
    return re.compile(rf"(?:\[[^\]]{{0,40}}\] ?){{0,3}}\[?{_any_of(words)}(?:\W?\d+\W?)?\.? ?[:：]", re.IGNORECASE)


REPLY_PREFIX = _subject_prefix("""
    re, r, aw, antw, antwort, sv, svar, vs, vá, ref, réf, rép, rif, res, odp, odg, ynt, atb, ats, bls, απ, σχετ, отв,
    ответ, на, відп, השב, תשובה, رد, پاسخ, 回复, 回覆, 答复, 答覆, 返信, 답장, 회신, ตอบกลับ, trả lời, उत्तर""")
FORWARD_PREFIX = _subject_prefix("""
    fw, fwd, wg, wtr, tr, rv, enc, i, fs, vb, vl, vs, pd, doorst, ilt, trs, red, redir, videresend, továbbítás,
    πρθ, προωθ, пересл, переслано, הועבר, إعادة توجيه, 转发, 轉寄, 轉發, 転送, 전달, ส่งต่อ, chuyển tiếp""")

FROM_LABEL = re.compile(
    _any_of("""
    from, von, de, da, van, fra, från, frá, od, de la, lähettäjä, feladó, kimden, gönderen, šalje, expéditeur, mittente,
    nadawca, dari, từ, от, от кого, отправитель, від, від кого, από, מאת, من, จาก, 发件人, 寄件者, 寄件人, 差出人,
    送信者, 보낸 사람, 보낸사람"""),
    re.IGNORECASE,
)
SUBJECT_LABEL = re.compile(
    _any_of("""
    subject, betreff, objet, sujet, asunto, assunto, oggetto, onderwerp, emne, ämne, aihe, tárgy, temat, předmět,
    predmet, naslov, subiect, subiectul, konu, тема, θέμα, נושא, الموضوع, 主题, 主旨, 件名, 제목"""),
    re.IGNORECASE,
)
WROTE = re.compile(
    r"(?<!\bI )\b"
    + _any_of("""
    wrote, writes, schrieb, a écrit, escribió, escreveu, ha scritto, schreef, geschreven, skrev, kirjoitti, napisał,
    napisała, pisze, napsal, napísal, napisao, írta, a scris, yazdı, написал, написала, написав, пишет, έγραψε, כתב,
    كتب, đã viết, menulis""")
    + r"\b|写道|寫道|書きました|작성",
    re.IGNORECASE,
)
QUOTE_TITLE = re.compile(
    _any_of("""
    message, e-mail, forwarded, above this line, nachricht, mensaje, mensagem, messaggio, bericht, meddelande,
    meddelelse, melding, besked, viesti, wiadomość, zpráva, správa, poruka, üzenet, mesaj, ileti, сообщение,
    повідомлення, μήνυμα, הודעה, رسالة, 邮件, 郵件, メッセージ, 메시지, 메일"""),
    re.IGNORECASE,
)
# With these a line needs no rule around it.
EARLIER_MAIL_TITLE = re.compile(
    r"(?:(?:begin|start of) )?(?:original|forwarded|quoted|previous|reply|replied) (?:message|e-?mail|mail|text)"
    r"(?: follows)?|"
    + _any_of("""
    ursprüngliche nachricht, original-nachricht, originalnachricht, weitergeleitete nachricht, message d'origine,
    message d’origine, message original, mail original, message transféré, mensaje original, mensaje reenviado,
    mensagem original, mensagem encaminhada, messaggio originale, messaggio inoltrato, oorspronkelijk bericht,
    origineel bericht, doorgestuurd bericht, ursprungligt meddelande, originalmeddelande, oprindelig meddelelse,
    opprinnelig melding, alkuperäinen viesti, wiadomość oryginalna, oryginalna wiadomość, původní zpráva,
    eredeti üzenet, исходное сообщение, пересылаемое сообщение, 原始邮件, 原始郵件, 元のメッセージ, 원본 메시지"""),
    re.IGNORECASE,
)
SIGN_OFF = re.compile(
    r"(?:(?:with )?(?:best|kind|kindest|warm|warmest|many|all the|very best) )?"
    + _any_of("""
    regards, rgds, wishes, best, cheers, thanks, thank you, ta, yours sincerely, yours faithfully, yours truly, yours,
    sincerely, br, take care, mit freundlichen grüßen, viele grüße, liebe grüße, beste grüße, grüße, gruß, mfg, lg, vg,
    bien cordialement, cordialement, amicalement, merci, un saludo, saludos, atentamente, gracias, cordiali saluti,
    saluti, abraços, atenciosamente, met vriendelijke groet, groeten, groetjes, mvh, hälsningar, pozdrawiam,
    с уважением""")
    + r"\b(?: again)?[,.! ]*",
    re.IGNORECASE,
)
DEVICE_SIGNATURE = re.compile(
    r"(?:Sent (?:from|with|via)|Get Outlook|Von meinem|Gesendet (?:von|mit)|Envoyé (?:de|depuis)|Enviado d(?:o|esde)"
    r"|Inviato da|Verzonden (?:vanaf|met)|Verstuurd vanaf|Skickat från|Sendt fra|Wysłane z|Отправлено (?:с|из)) "
    r".{0,30}(?i:iphone|ipad|android|galaxy|samsung|phone|mobile|mail|outlook|ios|blackberry).{0,30}$"
)

BOUNCE_SUBJECT = re.compile(
    r"(?:undeliver(?:able|ed)(?: mail| message|:|$)|returned mail|failure notice|non[- ]?delivery|delivery ?status"
    r"|(?:mail |message )?delivery (?:has )?(?:fail|error|report|notification|delayed|problem)|mail system error"
    r"|(?:warning: )?(?:message|mail) (?:delayed|not delivered|could not be delivered)|mail failure"
    r"|(?:unzustellbar|non remis|no se puede entregar|non recapitabile|onbestelbaar|配信不能) ?:)",
    re.IGNORECASE,
)
AUTO_REPLY_SUBJECT = re.compile(
    r"\[?(?:auto(?:matic|mated)?[ _-]?(?:reply|response|svar)|auto ?:"
    r"|out of (?:the )?office(?: auto| reply| re:| ?[:\]]|$)|"
    + _any_of("""
    automatische antwort, abwesenheitsnotiz, réponse automatique, respuesta automática, resposta automática,
    risposta automatica, automatisch antwoord, automatiskt svar, automatisk svar, automaattinen vastaus,
    odpowiedź automatyczna, automatická odpověď, automatikus válasz, otomatik yanıt, автоматический ответ, автоответ,
    自动回复, 自动答复, 自動回覆, 自動応答, 自動返信, 자동 회신""")
    + ")",
    re.IGNORECASE,
)
RECEIPT_SUBJECT = re.compile(r"(?:read|not read|delivered|gelesen|lu|leído) ?:|(?:read|return) receipt", re.IGNORECASE)
