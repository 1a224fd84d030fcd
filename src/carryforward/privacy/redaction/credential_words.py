"""The words with which people name a credential and hand it over.

A noun's `_` is a space, and a final `*` lets it take an ending. All but the nouns are parts of regular expressions.
"""

from enum import Enum, auto


class Sort(Enum):
    PASSWORD = auto()  # whatever somebody chose, even a plain word
    PHRASE = auto()  # also several words
    PIN = auto()  # mostly digits
    SHORT = auto()  # short for "password", but with other meanings
    TOKEN = auto()  # made by a machine
    KEY = auto()  # the same, though most keys are no credentials
    LOGIN = auto()  # a name, then its password


NOUNS = {
    Sort.PASSWORD: """
        password passwords passwordnya password-nya passwd passcode pass_word pasword passwort* paßwort kennwort*
        contraseña* contrasena* clave senha* palavra-passe palavra_passe mot_de_passe mots_de_passe
        shared_secret client_secret parola_d'ordine
        wachtwoord* hasło hasła hasłem haslo heslo parola parolas* parolam* parolan* şifre şifres* şifrem* şifren* sifre
        sifresi lösenord* adgangskode* passord* salasana* jelszó jelszav* sandi sandinya kata_laluan nenosiri nywila
        mật_khẩu mat_khau mật_mã парол* κωδικός κωδικό סיסמ*
        密码 密碼 口令 パスワード ぱすわーど 合言葉 비밀번호 비번 패스워드 암호 รหัสผ่าน พาสเวิร์ด
        पासवर्ड* कूटशब्द संकेतशब्द পাসওয়ার্ড* ਪਾਸਵਰਡ પાસવર્ડ கடவுச்சொல்* பாஸ்வேர்ட* పాస్‌వర్డ్* పాస్వర్డ్* ಪಾಸ್‌ವರ್ಡ್* പാസ്‌വേഡ്*
        كلمة_المرور كلمة_مرور كلمة_السر كلمة_سر كلمه_السر كلمه_المرور باسورد باسوورد
        رمز_عبور گذرواژه پسورد پاس_ورڈ پاسورڈ""",
    Sort.PHRASE: """
        passphrase pass_phrase seed_phrase recovery_phrase secret_phrase phrase_secrète phrase_de_passe frase_secreta
        frase_de_paso frase_de_contraseña frase-senha frasa_sandi парольная_фраза кодовая_фраза секретная_фраза
        パスフレーズ 密码短语 助记词 암호문구 पासफ़्रेज़ عبارة_المرور""",
    Sort.PIN: """
        pin the_pin my_pin pincode pin_code pin-code pin_number access_code door_code unlock_code
        security_code recovery_code backup_code backup_codes recovery_codes geheimzahl zugangscode code_secret
        code_d'accès código_de_acceso código_de_acesso codice_di_accesso
        pinnya пин пін код_доступа 暗証番号 パスコード 핀번호 पिन পিন الرقم_السري رمز_المرور رمز_الدخول رمز پین""",
    Sort.SHORT: "pass mdp pw pwd pswd psw пасс",
    Sort.TOKEN: """
        token the_token my_token your_token secret the_secret api_key
        api-key apikey access_key secret_key license_key deploy_key tokennya zugangstoken jeton*
        secreto segredo geheimnis токен* секрет 令牌 密钥 密鑰 秘钥 金鑰 權杖 トークン シークレット 토큰 시크릿
        टोकन টোকেন டோக்கன் టోకెన్ توكن توکن ٹوکن رمز_الوصول الرمز โทเค็น โทเคน""",
    Sort.KEY: """
        key the_key my_key schlüssel clé clef chave chiave llave sleutel klucz* anahtar* kunci* khóa khoá
        ключ* キー 키 คีย์ कुंजी চাবি مفتاح کلید""",
    Sort.LOGIN: """
        login logins logon log_in log_into log_on logged_in logging_in sign_in sign_into sign-in signed_in authenticate
        unlock unlocks_with connect_as ssh_as basic_auth entra_com entre_com entra_con
        credential credentials creds account username zugangsdaten anmeldedaten zugang anmeld* melde einloggen
        benutzer* credenciales credenciais credenziali acceso acesso accesso accedi usuario usuário utente inicia_sesión
        iniciar_sesión identifiant* utilisateur connecte-toi connectez-vous connexion inloggegevens inloggen zaloguj*
        logowania giriş kullanıcı kredensial akun masuk đăng_nhập tài_khoản логин* логін* учётк* учетк* учётные_данные
        учетные_данные войди* зайди* доступ 账号 帐号 帳號 账户 用户名 登录 登入 凭据 凭证 ログイン アカウント 認証情報
        로그인 계정 लॉगिन लॉग_इन লগইন الدخول ورود لاگ_ان ล็อกอิน เข้าสู่ระบบ""",
}
# So frequent in code and English that they are read only where something like a value follows.
# With "the" or "my" they are nouns of their own, which a value may also precede.
FREQUENT = frozenset(
    "pin unlock mdp pass pw pwd token secret key login credential credentials account username authenticate".split()  # noqa: SIM905
)

# After these nouns a further noun changes the subject, as in "password field".
ENGLISH = FREQUENT | {"password", "passwords", "passwd", "passcode", "passphrase", "phrase", "code", "in", "creds"}

# "Is", and the particles that do its work.
COPULAS = """
    is are was were be s becomes remains es son era será sería é são est sont sera était ist sind lautet lauten war
    heißt è sono zijn luidt jest brzmi je är er este adalah ialah yaitu yakni là ni ay hai hain это будет був
    είναι היא הוא هي هو هى است هست ہے ہیں है हैं आहे হল হলো হচ্ছে คือ เป็น
    是 就是 为 為 係 は が 는 은 이 가"""
# "Set it to", after which a plain word is more often a place than a value.
TOWARDS = """
    to as a à al en em para por como comme come als auf zu in na naar op menjadi jadi thành на как إلى به
    成 设 设置 設置 設定 置 用 填 输入 を 를 을"""
# "Use it as".
AS = "as als como comme come jako sebagai làm olarak как ك 作为 作為 当 を 를 을 으?로 で"
SETTING_VERBS = """
    set reset chang updat rotat cambi mud[ae] alter défini änder setz imposta ubah ganti đổi мен
    [改设設置] 変更 바[꾸꿨] 변경 설정"""
# May stand between the link and the value.
FILLERS = """
    now still just simply currently always actually literally also this here ahora agora maintenant désormais jetzt nun
    ora sekarang artık şu теперь такой сейчас अब
    现在 現在 就 都 还 也 改 已 了 修改 码 碼 コード 코드 번호 kodu kodum код"""
# May follow a value that ends its sentence.
CLOSINGS = """
    です だ でお願い にして に設定 に変更 になって 입니다 이에요 예요 이야 야 이다 임 이고 이며 으?로 了 啊 哦 吧 呀
    を使 を入力 别 请 不要
    है हैं आहे ہے است هست می‌باشد ครับ ค่ะ นะ hai d[ıiuü]r t[ıiuü]r olarak nhé nha ya btw please thanks"""
# "The password for ...", where "the password field" is about something else.
OWNERS = "for of to on in at we i you that they it should will must has have had got here there from"
# Between a name and its password.
JOINERS = "and with using y con e com et avec und mit met en i z ve ile dan dengan và với и с 和 と 와 과 और و"
# "Type X at the prompt".
OFFERS = "use try enter type"
# With these no sentence is a passphrase.
SMALL_WORDS = """
    the an no not never only too very any all some each every both per via by or but if so than then when while until
    unless before after once again yet out off up down over under into onto about through without within what which
    where why how who my our your his her its their these those one none nothing something anything everything whatever
    can may might would could does did being been because between during inside outside elsewhere anywhere somewhere
    nicht eine? sehr muss wird immer para pour dans avec très muy muito siempre sempre toujours tidak harus"""
UNITS = r"""
    (?:char|byte|bit|digit|sec|min|hour|day|ms|time|iter|round|token|line|caract|zeichen|символ|байт|бит|раз|сек)\w*
    [位个個次秒字文桁回자년年].*"""

# What a password can be said to be, by its ending or as a whole word. A word of this form is taken for talk.
# Each language goes by its words for "is", and English, which all of them borrow from, by none.
STATES = {
    "": r"""
        \w{2,}(?:ed|ing|[^f]ly|[ai]ble|ive|[ao]ry|less|ful|ous|ical|ional|ness|ility|[st]ion|ment|[ie]ent|where|wise)
        (?:in|un|non)?(?:correct|valid|secure|safe|known|set|clear|sent|read|seen|used|present|available|important)
        (?:weak|strong|short|long|simpl|easi|hard|bett|saf|old|new|small|larg|bigg|slow|fast)(?:e|er|est)?
        wrong right fine good bad okay empty blank same different equal absent gone lost kept held left done made built
        shown given taken chosen \w*written hidden broken forgotten stolen frozen drawn stale fresh ready random unique
        public private secret plain plaintext cleartext default enough below above next last first easy complex common
        numeric alphanumeric (?:lower|upper)case static dynamic constant global local internal external normal critical
        crucial essential vital (?:ir)?relevant redundant obsolete legacy custom standard opaque open free live real
        fake dummy mine yours ours theirs moot null none nil undefined true false yes todo tbd unclear incomplete
        str string bool boolean bytes text number any int varchar char value input field hash salt data object unknown
        pass return raise continue break else error failure success sensitive confidential personal hex
        current temporary fixed bogus garbage junk trivial overkill awful terrible reset leak risk problem issue""",
    "es son era será é são è sono": r"""
        \w{2,}(?:[ai]d[ao]s?|[oóaá]ri[ao]s?|ble|vel|bile|iv[ao]|[imrsg]ente|tante|[oi]nale?|ción|ção|zione|dade?)
        (?:in)?(?:correc?t|segur|sicur|v[aá]lid|corrett)[ao] (?:cort|curt|larg|long|lung|frac|vac[ií]|vazi|vuot)[ao]
        (?:secret|segret|públic|pubblic|nuev|nov|nuov|viej|antig|antigu|mism|mesm|buen|mal|nul|únic|unic)[ao]
        débil debole fuerte forte fácil facile simples semplice igual uguale distinta richiesta errónea ruim otra
        \w*puest[ao] \w{3,}[aei]r(?:l[ao]|se)?""",
    "è sono": r"\w{2,}[aiu]t[aoei]",
    "est sont sera était": r"""
        \w{2,}(?:ée?s?|oire|aire|ble|if|ive|el|elle|ique|ant|ent) requise? faux fausse vide forte? courte? longue
        (?:in)?valide bon mauvais perdu inconnu connu transmis défini prêt sûr""",
    "ist sind war lautet is zijn luidt": r"""
        (?:ab|an|auf|aus|ein|fest|op|um|un|vor|weiter|zurück)?ge\w{2,}(?:t|en|d)
        (?:ver|be|er|ent)\w{2,}(?:t|en|d) \w{2,}(?:lich|ig|bar|isch|iert|los|end|lijk|baar|eerd)
        falsch korrekt leer (?:un)?sicher schwach stark kurz lang geheim pflicht\w* gleich neu alt egal unbekannt weg
        fout leeg zwak sterk kort onjuist juist goed""",
    "jest to": r"""
        \w{2,}(?:[ao]ne|ne|owe|kie|[ae]n[ae]|l[ıiuü]|s[ıiuü]z|m[ıiuü]ş|[ıiuü]r|yor|m[ae]z) słabe puste złe długie
        yanlış boş zayıf gerek şart doğru""",
    "adalah ialah là ni ay hai": r"""
        (?:di|ter)\w{4,}(?:kan|psi) wajib salah benar kosong lemah kuat opsional aman sai đúng trống lazima sahihi
        dhaifu siri kailangan mali galat sahi zaroori""",
    "это будет": r"\w{2,}(?:[ыио]й|[еёая]н|[ое]е|ся|[еи]т|[тс]ь|но) нет пуст слаб скрыт",
}
# What passwords are hashed with, kept in and replaced by.
TECHNOLOGY = r"""
    [bs]crypt argon2?(?:i|d|id)? pbkdf2?.* p-?(?:256|384|521) x(?:509|25519|86|64)
    (?:sha|md|aes|rsa|hmac|hs|rs|es|crc|blake|x?chacha|ed|secp|pkcs)-?\d+(?:[-_/][\w-]*|[a-z]\d?|poly1305|sum)?
    (?:base|utf|latin|tls|ssl|http|ipv|oauth|auth|saml|fido|web|log|ec|s|v|int|uint|float|win|arm)-?v?\d\d?
    (?:iso|rfc|cve)-?[\d-]+
    (?:python|node|java|php|ruby|sqlite|psycopg|postgres|mysql|ubuntu|ios|android|vue|html|css|gpt)-?\d\d?[a-z]?
    \d+-?(?:[kmg]i?b|ms|s|h|d|px|fa|bits?|bytes?|chars?|characters?|digits?|days?|min|st|nd|rd|th|k|x)
    1password lastpass bitwarden keepass\w* keychain keyring vault ascii unicode json yaml env stdin argv https? tls ssh
    sudo oauth oidc saml sso ldap kerberos jwt totp otp mfa webauthn passkeys? cookies? sessions? google github gitlab
    apple microsoft facebook okta keycloak firebase supabase cognito clerk e-?mail user(?:name)? phone logout signup
    register k8s i18n l10n a11y e2e gpio\d+ web3\w*"""
# Names under which one logs in nearly everywhere.
ACCOUNTS = "root admin administrator postgres guest"
